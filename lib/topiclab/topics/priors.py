"""Learn a Dirichlet prior from the counts that were drawn under it (lecture 12).

Minka (2000), "Estimating a Dirichlet distribution", section 3. With psi the digamma function,
each step raises the probability of the counts n, whose rows are the separate draws:

    a_k <- a_k  sum_d [psi(n_dk + a_k) - psi(a_k)]  /  sum_d [psi(n_d + sum a) - psi(sum a)]

For a whole number n, psi(n + a) - psi(a) = 1/a + 1/(a + 1) + ... + 1/(a + n - 1).
"""

from typing import Any

import numpy as np
from scipy.special import digamma

from topiclab.core.arrays import Matrix, Vector, row_sums

SMALLEST_PRIOR, LARGEST_PRIOR = 1e-4, 1e4
_TERMS = 16  # counts up to here are tallied; the few above take the digamma function


def learn_asymmetric(n: Matrix, a: Vector, n_steps: int = 5) -> Vector:
    """Improve a prior that has its own value for each column of n."""
    tails, large, column = _tally(n)
    totals = row_sums(n)
    for _ in range(n_steps):
        rise = (tails / (a[:, None] + np.arange(_TERMS))).sum(axis=1)
        rise += np.bincount(column, _rise(large, a[column] + _TERMS), len(a))
        a = _rescaled(a, rise, _rise(totals, a.sum()).sum())
    return a


def learn_symmetric(n: Matrix, a: float, n_steps: int = 5) -> float:
    """Improve a prior that has one value for all the columns of n."""
    tails, large, _ = _tally(n.ravel(order="K")[:, None])
    totals, V = row_sums(n), n.shape[1]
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
    width, entries = n.shape[1], n.ravel()
    (place,) = np.nonzero(entries > 1)
    values, column = entries[place].astype(np.float64), place % width
    capped = np.minimum(values, _TERMS)
    whole = capped.astype(np.int64)
    cell, n_cells = column * (_TERMS + 1) + whole, width * (_TERMS + 1)
    # A count of 2.3 is above j = 0 and 1 for sure, and above 2 with probability 0.3.
    exactly = np.bincount(cell, minlength=n_cells).reshape(width, -1)
    fractions = np.bincount(cell, capped - whole, n_cells).reshape(width, -1)
    surely = exactly.sum(axis=1, keepdims=True) - exactly.cumsum(axis=1, dtype=np.float64)
    tails = (surely + fractions)[:, :_TERMS]
    tails[:, 0] = row_sums(n.clip(0, 1).T)
    large = values > _TERMS
    return tails, values[large] - _TERMS, column[large]
