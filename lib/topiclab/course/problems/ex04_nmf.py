"""Exercise 4: auxiliary functions and NMF."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from topiclab.core.arrays import Counts, Matrix, Vector, at_rows
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.factorization.nmf import NMF


def _factors(rng: Generator, n: int) -> tuple[Matrix, Matrix]:
    return draw.positive(rng, n + 1, n), draw.positive(rng, n, n + 2)


def _step(x: Vector, u: float, power: int = -1) -> float:
    return np.average(x, weights=np.abs(x - u) ** power)


def _kl(X: Counts, W: Matrix, H: Matrix, zeros: bool = True) -> float:
    y = (W[at_rows(X, np.arange(len(W)))] * H.T[X.indices]).sum(axis=1)
    predicted = W.sum(axis=0) @ H.sum(axis=1) if zeros else y.sum()
    return X.data @ np.log(X.data / y) - X.sum() + predicted


def _weighted(rng: Generator, n: int) -> tuple:
    M = draw.counts(rng, n) / 4  # some zeros, but never a whole row of them
    return draw.counts(rng, n), M, *_factors(rng, n)


def _update(X: Matrix, M: Matrix, W: Matrix, H: Matrix) -> Matrix:
    return W * ((M * X) @ H.T) / ((M * (W @ H)) @ H.T)


def _near_a_fit(rng: Generator, n: int) -> tuple:
    """Start with small weights, so that some entries end above zero and some at it."""
    W, H = _factors(rng, n)
    return draw.sparse_counts(rng, n), W / n, H, float(rng.choice([0.5, 1, 2]))


def _sweep(
    X: Counts, W: Matrix, H: Matrix, penalty: float, lowest: float = 0, stale: bool = False
) -> Matrix:
    new, target, overlap = W.copy(), X @ H.T - penalty / 2, H @ H.T
    for k, row in enumerate(overlap):
        jump = (target[:, k] - (W if stale else new) @ row) / row[k]
        new[:, k] = np.maximum(lowest, new[:, k] + jump)
    return new


def _two_fits(rng: Generator, n: int) -> tuple:
    corpus = draw.corpus(rng, n)
    return tuple(
        NMF(n + 2, init="random", max_iter=3, tol=0, solver="multiplicative", random_state=rng)
        .fit(corpus) for _ in range(2)
    )  # fmt: skip


def _cosines(first: NMF, second: NMF) -> Matrix:
    return 1 - cdist(first.components_, second.components_, "cosine")


PROBLEMS = [
    Problem(
        "median_step",
        lambda rng, n: (draw.normal(rng, n + 1), int(rng.integers(-100, 100)) / 100 + 0.005),
        lambda x, u: _step(x, u),
        {
            "The weights are upside down. A near point needs a narrow parabola, so it weighs more.":
                partial(_step, power=1),
            "The weights go with 1 / distance, not its square. Check the parabola's slope at u.":
                partial(_step, power=-2),
            "That is where the steps end. Return the result of one step.":
                lambda x, u: np.median(x),
        },
    ),
    Problem(
        "sparse_kl_loss",
        lambda rng, n: (draw.sparse_counts(rng, n), *_factors(rng, n)),
        lambda X, W, H: _kl(X, W, H),
        {
            "The zeros of X cost something too: the term +y is summed over every entry.":
                partial(_kl, zeros=False),
            "The term -x is missing.": lambda X, W, H: _kl(X, W, H) + X.sum(),
            "The generalized divergence has two more terms, -x + y.":
                lambda X, W, H: _kl(X, W, H) + X.sum() - W.sum(axis=0) @ H.sum(axis=1),
        },
        large=lambda rng: (draw.large_counts(rng), *draw.large_factors(rng)),
    ),
    Problem(
        "weighted_update",
        _weighted,
        _update,
        {
            "M is missing from the denominator, so an unknown entry is treated as a count of 0.":
                lambda X, M, W, H: _update(M * X, M**0, W, H),
            "M is squared. It multiplies the squared error, so it stays outside the square.":
                lambda X, M, W, H: _update(X, M**2, W, H),
            "The weights M are not used.": lambda X, M, W, H: _update(X, M**0, W, H),
        },
    ),
    Problem(
        "penalized_sweep",
        _near_a_fit,
        lambda X, W, H, penalty: _sweep(X, W, H, penalty),
        {
            "The penalty is twice too strong. Only the slope of the squared error has a factor 2.":
                lambda X, W, H, penalty: _sweep(X, W, H, 2 * penalty),
            "Every column jumps from the old W. Each must see the columns already updated.":
                partial(_sweep, stale=True),
            "Some weights are negative. Stop each jump at zero.": partial(_sweep, lowest=-np.inf),
        },
        large=lambda rng: (draw.large_counts(rng), *draw.large_factors(rng), 0.001),
    ),
    Problem(
        "closest_cosines",
        _two_fits,
        lambda first, second: _cosines(first, second).max(axis=1),
        {
            "The order of components is arbitrary. Compare each with all those of the other fit.":
                lambda first, second: _cosines(first, second).diagonal(),
            "That is the best match of each component of `second`. Use the other axis.":
                lambda first, second: _cosines(first, second).max(axis=0),
            "The rows of components_ sum to 1, but a cosine needs them to have length 1.":
                lambda first, second: (first.components_ @ second.components_.T).max(axis=1),
        },
        library=True,
    ),
]  # fmt: skip
