"""Exercise 3: latent semantic indexing."""

from functools import partial

import numpy as np
from scipy.special import softmax

from topiclab.core.arrays import Counts, Matrix, Vector, squared_lengths, unit_rows, with_values
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.factorization.lsi import LSI
from topiclab.text.weighting import tfidf


def _falling(rng: Generator, n: int) -> Vector:
    return draw.positive(rng, n).cumsum()[::-1].copy()


def _orthonormal(rng: Generator, rows: int, columns: int) -> Matrix:
    return np.linalg.qr(rng.normal(size=(columns, rows))).Q.T


def _layers(s: Vector, share: float) -> int:
    return next(K for K in range(len(s) + 1) if s[K:] @ s[K:] <= share * (s @ s))


def _wide(rng: Generator, n: int) -> tuple:
    return _orthonormal(rng, n + 1, n + 1) * _falling(rng, n + 1) @ _orthonormal(
        rng, n + 1, n + 2
    ), n


def _svd(
    X: Matrix, K: int, power: int = 1, scale: int = 0, weakest: bool = False
) -> tuple[Vector, Matrix]:
    _, s, Qt = np.linalg.svd(X, full_matrices=False)
    kept = slice(None, -K - 1, -1) if weakest else slice(K)
    return s[kept] ** power, Qt[kept] * s[kept, None] ** scale


def _without_signs(result: tuple[Vector, Matrix], X: Matrix, K: int) -> tuple[Vector, Matrix]:
    s, H = result
    return s, H[:, :, None] * H[:, None, :]


def _start(rng: Generator, n: int) -> tuple:
    return np.sort(rng.uniform(2, 3, n + 1))[::-1].copy(), rng.normal(size=n + 1), n - 1


def _alignment(s: Vector, g: Vector, power: float) -> float:
    return softmax(2 * (power * np.log(s) + np.log(np.abs(g))))[0]


def _search(rng: Generator, X: Counts, K: int) -> tuple:
    return X, _orthonormal(rng, K, X.shape[1]), draw.positive(rng, X.shape[1])


def _cosines(X: Counts, H: Matrix, x: Vector) -> Vector:
    return unit_rows(X @ H.T) @ (H @ x) / np.linalg.norm(x)


def _hidden(rng: Generator, n: int) -> tuple:
    A = tfidf(draw.corpus(rng, n + 2))
    in_about_half = np.abs((A > 0).mean(axis=0) - 0.5).argmin()
    return LSI(8).fit(A), A, int(in_about_half)


def _found(model: LSI, A: Counts, w: int, hide: bool = True, unit: bool = True) -> float:
    had = A[:, [w]].toarray()[:, 0] > 0
    W = model.transform(with_values(A, A.data * (A.indices != w)) if hide else A)
    scores = (unit_rows(W) if unit else W) @ model.components_[:, w]
    return had[np.argsort(-scores)[: had.sum()]].mean()


PROBLEMS = [
    Problem(
        "layers_needed",
        lambda rng, n: (_falling(rng, 4 * n), rng.uniform(0.02, 0.3)),
        _layers,
        {
            "The error is made of the squares of the singular values.":
                lambda s, share: _layers(np.sqrt(s), share),
            "That is the index of the last layer kept. The number of layers is one more.":
                lambda s, share: _layers(s, share) - 1,
            "`share` is the energy that may be lost, not the energy to keep.":
                lambda s, share: _layers(s, 1 - share),
        },
    ),
    Problem(
        "svd_from_documents",
        _wide,
        lambda X, K: _svd(X, K),
        {
            "The eigenvalues are the squares of the singular values. Take their roots.":
                partial(_svd, power=2, scale=-1),
            "The rows of H should have length 1. Divide X^T u_k by s_k.": partial(_svd, scale=1),
            "These are the weakest layers: eigh puts the smallest eigenvalue first.":
                partial(_svd, weakest=True),
        },
        view=_without_signs,
    ),
    Problem(
        "power_alignment",
        _start,
        lambda s, g, rounds: _alignment(s, g, 2 * rounds + 1),
        {
            "The first product, with X alone, gives one more factor of s_k.":
                lambda s, g, rounds: _alignment(s, g, 2 * rounds),
            "A round multiplies by X X^T, which gives two factors of s_k.":
                lambda s, g, rounds: _alignment(s, g, rounds + 1),
            "That is the cosine. Return its square.":
                lambda s, g, rounds: np.sqrt(_alignment(s, g, 2 * rounds + 1)),
        },
        {"The powers overflow after many rounds. Divide s by s[0] first.":
            lambda rng: (np.array([30, 29.99, 20]), rng.normal(size=3), 500)},
    ),
    Problem(
        "rebuilt_cosines",
        lambda rng, n: _search(rng, draw.sparse_counts(rng, n), n),
        _cosines,
        {
            "The query is not rebuilt. Divide by the length of x, not of its coordinates.":
                lambda X, H, x: _cosines(X, H, x @ H.T @ H),
            "Divide by the length of the rebuilt row, not of the row of X.":
                lambda X, H, x: X @ (H.T @ (H @ x)) / np.sqrt(squared_lengths(X) * (x @ x)),
        },
        large=lambda rng: _search(rng, draw.large_counts(rng), 3),
    ),
    Problem(
        "hidden_word_precision",
        _hidden,
        lambda model, A, w: _found(model, A, w),
        {
            "The word is still in the documents. Set its column to zero before folding in.":
                partial(_found, hide=False),
            "This ranks by dot products. Divide by the documents' lengths to get cosines.":
                partial(_found, unit=False),
        },
        library=True,
    ),
]  # fmt: skip
