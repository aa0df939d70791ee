"""Learn a Dirichlet prior from the counts that were drawn under it (lecture 12).

Minka (2000), "Estimating a Dirichlet distribution", section 3. With psi the digamma function,
each step raises the probability of the counts n, whose rows are the separate draws, times that of
a hyperprior, a_k^shape exp(-rate a_k):

    a_k <- (shape + a_k sum_d [psi(n_dk + a_k) - psi(a_k)])
           / (rate + sum_d [psi(n_d + sum a) - psi(sum a)])

For a whole number n, psi(n + a) - psi(a) = 1/a + 1/(a + 1) + ... + 1/(a + n - 1).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma

from topiclab.core.arrays import Matrix, Vector, row_sums

_TERMS = 16  # counts up to here are tallied; the few above take the digamma function


class Hyperprior(NamedTuple):
    """A belief about a prior's value: a Gamma distribution with mean shape / rate."""

    shape: float
    rate: float

    def log_density(self, a: Vector | float) -> float:
        """Return sum (shape log a - rate a): up to a constant, the log-density of log a."""
        return float(np.sum(self.shape * np.log(a) - self.rate * a))

    def shortfall(self, a: Vector | float) -> float:
        """Return how far `log_density` is below its peak, which is at the mean."""
        return self.log_density(np.full_like(a, self.shape / self.rate)) - self.log_density(a)

    def per(self, n: int) -> Hyperprior:
        """Return its part in one of n terms, for an objective that is a mean and not a sum."""
        return Hyperprior(self.shape / n, self.rate / n)


FLAT = Hyperprior(0, 0)


# A corpus of a few dozen texts lists only the words that it happens to hold, most of them once.
# All words then look equally likely, which is best explained by a huge eta and identical topics.
# So these two hyperpriors are firm on a few dozen documents, and negligible on a thousand.
def on_alpha(D: int) -> Hyperprior:
    """Return the hyperprior of each alpha_k, for a corpus of D documents."""
    mean, rate = 0.05, 1_000 / D
    return Hyperprior(mean * rate, rate)


def on_eta(D: int) -> Hyperprior:
    """Return the hyperprior of eta, for a corpus of D documents."""
    mean, rate = 0.02, 100_000 / D
    return Hyperprior(mean * rate, rate)


def least_alpha(K: int) -> float:
    """Return the floor of a learned alpha_k. At zero, no document could take up topic k again."""
    return min(0.01, 0.5 / K)


def learn_asymmetric(n: Matrix, a: Vector, hyperprior: Hyperprior, n_steps: int = 5) -> Vector:
    """Improve a prior that has its own value for each column of n."""
    tails, large, column = _tally(n)
    totals, (shape, rate) = row_sums(n), hyperprior
    for _ in range(n_steps):
        rise = (tails / (a[:, None] + np.arange(_TERMS))).sum(axis=1)
        rise += np.bincount(column, _rise(large, a[column] + _TERMS), len(a))
        a = (shape + a * rise) / (rate + _rise(totals, a.sum()).sum())
        a = np.maximum(a, least_alpha(len(a)))
    return a


def learn_symmetric(n: Matrix, a: float, hyperprior: Hyperprior, n_steps: int = 5) -> float:
    """Improve a prior that has one value for all the columns of n."""
    tails, large, _ = _tally(n.ravel(order="K")[:, None])
    totals, V, (shape, rate) = row_sums(n), n.shape[1], hyperprior
    for _ in range(n_steps):
        rise = (tails / (a + np.arange(_TERMS))).sum() + _rise(large, a + _TERMS).sum()
        a = float((shape + a * rise) / (rate + V * _rise(totals, V * a).sum()))
    return a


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
