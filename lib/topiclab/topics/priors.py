"""Learn a Dirichlet prior from the counts that were drawn under it (lecture 12).

Minka (2000), "Estimating a Dirichlet distribution", section 3. With psi the digamma function,
each step raises the probability of the counts n, whose rows are the separate draws:

    a_k <- a_k  sum_d [psi(n_dk + a_k) - psi(a_k)]  /  sum_d [psi(n_d + sum a) - psi(sum a)]

For a whole number n, psi(n + a) - psi(a) = 1/a + 1/(a + 1) + ... + 1/(a + n - 1).
"""

from typing import Any

import numpy as np
from scipy.special import digamma

from topiclab.core.arrays import Matrix, Vector

SMALLEST_PRIOR, LARGEST_PRIOR = 1e-4, 1e4
_TERMS = 16  # counts up to here are tallied; the few above take the digamma function


def learn_asymmetric(n: Matrix, a: Vector, n_steps: int = 5) -> Vector:
    """Improve a prior that has its own value for each column of n."""
    tails, large, column = _tally(n)
    totals = n.sum(axis=1, dtype=np.float64)
    for _ in range(n_steps):
        rise = (tails / (a[:, None] + np.arange(_TERMS))).sum(axis=1)
        rise += np.bincount(column, _rise(large, a[column] + _TERMS), len(a))
        a = _rescaled(a, rise, _rise(totals, a.sum()).sum())
    return a


def learn_symmetric(n: Matrix, a: float, n_steps: int = 5) -> float:
    """Improve a prior that has one value for all the columns of n."""
    tails, large, _ = _tally(n.ravel(order="K")[:, None])
    totals, V = n.sum(axis=1, dtype=np.float64), n.shape[1]
    for _ in range(n_steps):
        rise = (tails / (a + np.arange(_TERMS))).sum() + _rise(large, a + _TERMS).sum()
        a = float(_rescaled(a, rise, V * _rise(totals, V * a).sum()))
    return a


def _rescaled(a: Any, rise: Any, total_rise: float) -> Any:
    return np.clip(a * rise / total_rise, SMALLEST_PRIOR, LARGEST_PRIOR) if total_rise > 1e-9 else a


def _rise(n: Vector, a: Vector | float) -> Vector:
    return digamma(n + a) - digamma(a)


def _tally(n: Matrix) -> tuple[Matrix, Vector, Vector]:
    """For each column, count the entries above j = 0, 1, ...; list the excess of the large ones.

    An expected count of 0.3 is read as a 1 with probability 0.3, and otherwise 0. Putting the
    fraction itself into psi would make the counts look smoother than any real draw is.
    """
    tails = np.empty((n.shape[1], _TERMS))
    tails[:, 0] = np.clip(n, 0, 1).sum(axis=0, dtype=np.float64)
    (place,) = np.nonzero(n.ravel() > 1)
    values, column = n.ravel()[place].astype(np.float64), place % n.shape[1]
    for j in range(1, _TERMS):
        tails[:, j] = np.bincount(column, np.minimum(values - j, 1), n.shape[1])
        above = values > j + 1
        values, column = values[above], column[above]
    return tails, values - _TERMS, column
