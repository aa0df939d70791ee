"""Exercise 15: feature extraction and random projections."""

from functools import partial

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Counts, Matrix, Vector, unit_rows
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.reduction.kernel_pca import centre_gram, kernel_values, leading_eigenvectors
from topiclab.reduction.random_projection import RandomProjection


def _products(X: Matrix, c: float, cross: float = 2**0.5) -> Matrix:
    Z = np.insert(np.sqrt(c) * X, 0, 1, axis=1)
    i, j = np.triu_indices(Z.shape[1], 1)
    return np.hstack([Z**2, cross * Z[:, i] * Z[:, j]])


def _buckets(rng: Generator, X: Counts, K: int) -> tuple:
    bucket, sign = rng.integers(K, size=X.shape[1]), rng.choice([-1.0, 1.0], X.shape[1])
    sign[:2] = -1, 1
    return X, bucket, sign, K


def _hashed(X: Counts, bucket: Vector, sign: Vector, K: int) -> Matrix:
    return X @ (np.eye(K)[bucket] * sign[:, None])


def _overwritten(X: Counts, bucket: Vector, sign: Vector, K: int) -> Matrix:
    Y = np.zeros((X.shape[0], K))
    Y[:, bucket] = X.toarray() * sign
    return Y


def _kernels(rng: Generator, n: int) -> tuple:
    D = n + 3
    points = rng.normal(size=(D + n + 1, 4))
    M = kernel_values(points, points[:D], "rbf", 0.2, 1)
    return M[:D], M[D:], n


def _folded(M: Matrix, M_new: Matrix, K: int, means: Vector, power: float = -0.5) -> Matrix:
    values, U = leading_eigenvectors(centre_gram(M.copy(), M.mean(axis=0)), K)
    return centre_gram(M_new.copy(), means) @ U * values**power


def _peak(x: Vector) -> float:
    return ((x / np.linalg.norm(x)) ** 4).sum()


def _projected(rng: Generator, n: int) -> tuple:
    A = sparse.csr_array(unit_rows(rng.random((15 * n, 12)) ** 3))
    return RandomProjection(4, random_state=rng).fit(A), A, n


def _recall(model: RandomProjection, A: Counts, n: int, cosine: bool = True) -> float:
    Y = unit_rows(model.transform(A)) if cosine else model.transform(A)
    itself = np.diag(np.full(len(Y), np.inf))
    true = ((A @ A.T).toarray() - itself).argmax(axis=1)
    shortlists = np.argsort(itself - Y @ Y.T, axis=1)[:, :n]
    return (shortlists == true[:, None]).any(axis=1).mean()


PROBLEMS = [
    Problem(
        "polynomial_features",
        lambda rng, n: (draw.normal(rng, n + 1, n), rng.choice([0.25, 0.5, 2.0, 3.0])),
        lambda X, c: _products(X, c),
        {
            "Each cross term occurs twice in the square, so its feature needs a factor.":
                partial(_products, cross=1),
            "A cross term needs sqrt(2), not 2: the factor comes in once from each point.":
                partial(_products, cross=2),
            "Each point should carry sqrt(c), so that their dot product carries c.":
                lambda X, c: _products(X, c**2),
        },
        view=lambda F, X, c: F @ F.T,
    ),
    Problem(
        "hashed_features",
        lambda rng, n: _buckets(rng, draw.sparse_counts(rng, n), n),
        _hashed,
        {
            "The constant is not 1 / sqrt(K). A word goes to one coordinate here, not to all K.":
                lambda X, bucket, sign, K: _hashed(X, bucket, sign, K) / np.sqrt(K),
            "The signs are not used.": lambda X, bucket, sign, K: _hashed(X, bucket, sign**2, K),
            "Words that share a bucket must add up. Y[:, bucket] += ... keeps only the last.":
                _overwritten,
        },
        {
            "There must be K columns, even if the last bucket gets no word.":
                lambda rng: (*_buckets(rng, draw.sparse_counts(rng, 3), 2)[:3], 3),
        },
        large=lambda rng: _buckets(rng, draw.large_counts(rng), 20),
    ),
    Problem(
        "kernel_fold_in",
        _kernels,
        lambda M, M_new, K: _folded(M, M_new, K, M.mean(axis=0)),
        {
            "This centres by the new points' own column means. Use those of M.":
                lambda M, M_new, K: _folded(M, M_new, K, M_new.mean(axis=0)),
            "M_new is not centred. Subtract the column means of M.":
                lambda M, M_new, K: _folded(M, M_new, K, np.zeros(len(M))),
            "S holds the square roots of the eigenvalues, not the eigenvalues.":
                lambda M, M_new, K: _folded(M, M_new, K, M.mean(axis=0), -1),
            "Divide by S. The kernel values already carry two factors of it.":
                lambda M, M_new, K: _folded(M, M_new, K, M.mean(axis=0), 0.5),
        },
        view=lambda Y, M, M_new, K: Y[:, None] * Y,
    ),
    Problem(
        "distortion_variance",
        lambda rng, n: (rng.normal(size=n), 2 * n, int(rng.choice([1, 2, 5, 10, 30]))),
        lambda x, K, s: (s * _peak(x) + 3 * (1 - _peak(x)) - 1) / K,
        {
            "This assumes that x has length 1. The distortion is a ratio, so scale x first.":
                lambda x, K, s: (2 + (s - 3) * (x**4).sum()) / K,
            "The two pairs must be of different words. Take the terms with v = w out of that sum.":
                lambda x, K, s: (2 + s * _peak(x)) / K,
            "That is the variance for Gaussian entries. These have another mean fourth power.":
                lambda x, K, s: 2 / K,
        },
    ),
    Problem(
        "shortlist_recall",
        _projected,
        lambda model, A, n: _recall(model, A, n),
        {
            "The shortlist is one too short. Does a row take a place on its own shortlist?":
                lambda model, A, n: _recall(model, A, n - 1),
            "The shortlist is one too long. At most n - 1 rows may beat the true neighbour.":
                lambda model, A, n: _recall(model, A, n + 1),
            "After the mapping the rows no longer have length 1. Scale them, to get cosines.":
                partial(_recall, cosine=False),
        },
        library=True,
    ),
]  # fmt: skip
