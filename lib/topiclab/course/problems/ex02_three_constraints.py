"""Exercise 2: one factorization, three constraints."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from topiclab.core.arrays import Counts, Matrix, Vector, squared_lengths
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.factorization.kmeans import nearest
from topiclab.factorization.nmf import NMF
from topiclab.factorization.pca import PCA


def _picked(rng: Generator, n: int) -> tuple:
    X = draw.counts(rng, n + 1)
    X[:, 0] = rng.permutation(len(X))  # no two rows are equal
    return X, rng.choice(len(X), max(2, n - 1), replace=False)


def _chances(X: Matrix, picked: Vector, power: int = 2) -> Vector:
    weights = cdist(X, X[picked]).min(axis=1) ** power
    return weights / weights.sum()


def _chances_by_all(X: Matrix, picked: Vector) -> Vector:
    weights = cdist(X, X[picked], "sqeuclidean").sum(axis=1)
    return weights / weights.sum()


def _assigned(X: Counts, H: Matrix) -> tuple[Vector, Vector]:
    labels, distances = nearest(X, H)
    return labels, distances + squared_lengths(X)


def _move(rng: Generator, n: int) -> tuple:
    x, a, b = draw.normal(rng, 3, n)
    return x, a, n + 1, b, int(rng.integers(1, 4))


def _change(x: Vector, a: Vector, n_a: int, b: Vector, n_b: int) -> float:
    return n_b / (n_b + 1) * (x - b) @ (x - b) - n_a / (n_a - 1) * (x - a) @ (x - a)


def _sheet(rng: Generator, X: Counts, K: int) -> tuple:
    return X, X.mean(axis=0), np.linalg.qr(rng.normal(size=(X.shape[1], K))).Q.T


def _errors(X: Counts, m: Vector, H: Matrix, cross: int = 2, shift: int = 1) -> Vector:
    shadows = X @ H.T - shift * H @ m
    return squared_lengths(X) - cross * (X @ m) + m @ m - squared_lengths(shadows)


def _fitted(rng: Generator, n: int) -> tuple:
    X = draw.corpus(rng, n).counts
    model = PCA(4) if n % 2 else NMF(4, max_iter=10, tol=0, random_state=rng)
    return model.fit(X), X


def _with_empty_document(rng: Generator) -> tuple:
    model, X = _fitted(rng, 2)
    return model, (X * (np.arange(X.shape[0]) > 0)[:, None]).tocsr()


def _effective(model: PCA | NMF, X: Counts, scaled: bool = True, signed: bool = False) -> float:
    W = model.transform(X) * np.linalg.norm(model.components_, axis=1) ** scaled
    sizes = (W if signed else np.abs(W))[W.any(axis=1)]
    return np.mean(sizes.sum(axis=1) ** 2 / squared_lengths(sizes))


PROBLEMS = [
    Problem(
        "seeding_chances",
        _picked,
        lambda X, picked: _chances(X, picked),
        {
            "The chances go with the squared distance, not the distance.":
                partial(_chances, power=1),
            "Only the nearest prototype counts: take the minimum, not the sum.": _chances_by_all,
            "Every prototype so far counts, not only the last.":
                lambda X, picked: _chances(X, picked[-1:]),
        },
    ),
    Problem(
        "nearest_prototypes",
        lambda rng, n: (draw.sparse_counts(rng, n), rng.uniform(0, 3, (n, n + 2))),
        _assigned,
        {
            "The labels are right, but the distances lack the document's own |x|^2.": nearest,
            "The labels are right, but the distances should be squared.":
                lambda X, H: (nearest(X, H)[0], np.sqrt(_assigned(X, H)[1])),
        },
        large=lambda rng: (draw.large_counts(rng), draw.large_factors(rng)[1]),
    ),
    Problem(
        "cost_of_moving",
        _move,
        _change,
        {
            "This holds the means still, but both of them move when the document does.":
                lambda x, a, n_a, b, n_b: (x - b) @ (x - b) - (x - a) @ (x - a),
            "Joining is right, but leaving is not: n_a and the mean a already include x.":
                lambda x, a, n_a, b, n_b:
                    n_b / (n_b + 1) * (x - b) @ (x - b) - n_a / (n_a + 1) * (x - a) @ (x - a),
        },
    ),
    Problem(
        "pca_errors",
        lambda rng, n: _sheet(rng, draw.sparse_counts(rng, n), n - 1),
        lambda X, m, H: _errors(X, m, H),
        {
            "The weights are not centred. They are (x - m) H^T, not x H^T.":
                partial(_errors, shift=0),
            "The cross term -2 x.m is missing from |x - m|^2.": partial(_errors, cross=0),
            "The mean is not used. PCA's sheet passes through m, not through the origin.":
                lambda X, m, H: _errors(X, 0 * m, H),
        },
        large=lambda rng: _sheet(rng, draw.large_counts(rng), 3),
    ),
    Problem(
        "effective_components",
        _fitted,
        lambda model, X: _effective(model, X),
        {
            "Multiply each weight by the length of its component. NMF's are not of length 1.":
                partial(_effective, scaled=False),
            "PCA's weights can be negative, and here they cancel. Take absolute values.":
                partial(_effective, signed=True),
        },
        {"A document whose weights are all zero gives 0 / 0. Leave it out.": _with_empty_document},
        tolerance=1e-4,
        library=True,
    ),
]  # fmt: skip
