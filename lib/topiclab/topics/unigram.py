"""The unigram model: every token is drawn from one distribution over words (lecture 6)."""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, normalize_rows
from topiclab.core.base import Model
from topiclab.core.validation import check_number
from topiclab.topics.priors import learn_symmetric


def smoothed(n: Matrix, eta: float) -> Matrix:
    """Return beta_kw = (n_kw + eta) / (n_k + V eta). With eta = 0 it is maximum likelihood."""
    return normalize_rows(n + eta)


def choose_eta(n: Matrix, eta: float | None) -> float:
    """Return `eta` if it is given, else the one under which the counts n are most probable."""
    if eta is None:
        return learn_symmetric(n, 0.1, n_steps=200)
    check_number("eta", eta, zero_ok=True)
    return eta


class Unigram(Model):
    """A topic model with a single topic.

    Args:
        eta: The pseudo-count that is added to each word. Learned if left unset.

    Attributes:
        eta_: The pseudo-count in use.
    """

    _nonnegative = _always_sparse = True

    def __init__(self, *, eta: float | None = None) -> None:
        self.eta = eta

    def _fit(self, X: Counts) -> None:
        n = X.sum(axis=0)[None, :]
        self.eta_ = choose_eta(n, self.eta)
        self.components_ = smoothed(n, self.eta_)

    def _transform(self, X: Counts) -> Matrix:
        return np.ones((X.shape[0], 1))
