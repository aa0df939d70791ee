"""Exercise 14: the curse of dimensionality."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from topiclab.core.arrays import Counts, Matrix, Vector, squared_lengths, unit_rows
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw


def _at_radii(G: Matrix, radii: Vector) -> Matrix:
    return unit_rows(G) * radii[:, None]


def _empty_share(D: float) -> float:
    """Return the share of the volume that D points all miss with probability 1/2."""
    return -np.expm1(-np.log(2) / D)


def _spread(X: Counts) -> float:
    """Return the mean squared distance from the mean row."""
    return squared_lengths(X).mean() - (X.mean(axis=0) ** 2).sum()


def _unbiased(X: Counts) -> float:
    return X.shape[0] / (X.shape[0] - 1)


def _covariance(rng: Generator, n: int) -> tuple:
    A = rng.normal(size=(n + 2, n))
    return (A.T @ A,)


def _participation(variances: Vector) -> float:
    return variances.sum() ** 2 / (variances**2).sum()


def _cloud(rng: Generator, n: int) -> tuple:
    return (sparse.csr_array(rng.uniform(0.1, 2, (2 * n + 1, n))),)


def _nearest(distances: Matrix) -> Vector:
    return np.where(np.eye(len(distances)), np.inf, distances).argmin(axis=1)


def _tally(distances: Matrix) -> Vector:
    return np.bincount(_nearest(distances), minlength=len(distances))


def _distances(A: Counts, metric: str = "euclidean") -> Matrix:
    return squareform(pdist(A.toarray(), metric))


PROBLEMS = [
    Problem(
        "points_in_ball",
        lambda rng, n: (rng.normal(size=(n + 1, n)), draw.positive(rng, n + 1) / 2.5),
        lambda G, u: _at_radii(G, u ** (1 / G.shape[1])),
        {
            "Using u as the radius crowds the centre. u is a share of the volume.": _at_radii,
            "The power is the wrong way round. Solve r^V = u for r.":
                lambda G, u: _at_radii(G, u ** G.shape[1]),
            "Scale each row of G to length 1 first: it gives only the direction.":
                lambda G, u: G * u[:, None] ** (1 / G.shape[1]),
        },
    ),
    Problem(
        "median_nearest_distance",
        lambda rng, n: (int(rng.integers(2, 10 * n)), n),
        lambda D, V: _empty_share(D) ** (1 / V),
        {
            "That is a share of the volume. Turn it into a radius.": lambda D, V: _empty_share(D),
            "The chances of D hits do not add. The chances of D misses multiply.":
                lambda D, V: (0.5 / D) ** (1 / V),
            "That is the median of the farthest point. The nearest is beyond r if all of them are.":
                lambda D, V: 0.5 ** (1 / (D * V)),
        },
        {
            "For a huge D, 0.5 ** (1 / D) rounds to 1. Use np.expm1.":
                lambda rng: (1e20, int(rng.integers(20, 100))),
        },
    ),
    Problem(
        "mean_squared_distance",
        lambda rng, n: (draw.sparse_counts(rng, n),),
        lambda X: 2 * _spread(X) * _unbiased(X),
        {
            "This counts each row with itself as a pair. There are D (D - 1) ordered pairs.":
                lambda X: 2 * _spread(X),
            "This assumes that the rows have length 1. They may have any length.":
                lambda X: 2 * (1 - (X.mean(axis=0) ** 2).sum()) * _unbiased(X),
            "That is the mean squared distance from the mean row, not between two rows.": _spread,
        },
        large=lambda rng: (draw.large_counts(rng),),
    ),
    Problem(
        "effective_dimension",
        _covariance,
        lambda C: _participation(np.linalg.eigvalsh(C)),
        {
            "The entries off the diagonal are ignored, but the coordinates are not independent.":
                lambda C: _participation(C.diagonal()),
            "That is the relative spread itself. How many equal coordinates would give it?":
                lambda C: np.sqrt(2 / _participation(np.linalg.eigvalsh(C))),
            "A factor of 2 is left over. With C = np.eye(V), the answer must be V.":
                lambda C: _participation(np.linalg.eigvalsh(C)) / 2,
        },
    ),
    Problem(
        "times_nearest",
        _cloud,
        lambda A: _tally(_distances(A)),
        {
            "A row is not its own neighbour. Rule out the diagonal.": lambda A: np.ones(A.shape[0]),
            "The largest dot product is not the least distance, as the rows differ in length.":
                lambda A: _tally(-(A @ A.T).toarray()),
            "That is by the cosine. Use ordinary distance, and do not scale the rows.":
                lambda A: _tally(_distances(A, "cosine")),
            "That is each row's nearest neighbour. Now count how often each row is named.":
                lambda A: _nearest(_distances(A)),
        },
        library=True,
    ),
]  # fmt: skip
