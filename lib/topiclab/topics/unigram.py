"""The unigram model: every token is drawn from one distribution over words (lecture 6)."""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, normalize_rows
from topiclab.core.folding import FoldIn
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import check_number
from topiclab.topics.priors import Hyperprior, learn_symmetric

# One topic cannot be confused with another, so this has only to keep eta finite on even counts.
WEAK = Hyperprior(shape=1, rate=10)


def smoothed(n: Matrix, eta: float) -> Matrix:
    """Return beta_kw = (n_kw + eta) / (n_k + V eta). With eta = 0 it is maximum likelihood."""
    return normalize_rows(n + eta)


def choose_eta(n: Matrix, eta: float | None, hyperprior: Hyperprior) -> float:
    """Return `eta` if it is given, else the one under which the counts n are most probable."""
    if eta is None:
        return learn_symmetric(n, 0.1, hyperprior, n_steps=200)
    check_number("eta", eta, zero_ok=True)
    return eta


class Unigram(TopicModel):
    """A topic model with a single topic.

    >>> import topiclab as tl
    >>> tl.Unigram(eta=1).fit([[1, 5, 1]]).components_
    array([[0.2, 0.6, 0.2]])

    Args:
        eta: The pseudo-count that is added to each word. Learned if left unset.

    Attributes:
        eta_: The pseudo-count in use.
    """

    def __init__(self, *, eta: float | None = None) -> None:
        self.eta = eta

    def _fit(self, X: Counts) -> None:
        n = X.sum(axis=0)[None, :]
        self.eta_ = choose_eta(n, self.eta, WEAK)
        self._found(smoothed(n, self.eta_), n.sum(axis=1), FoldIn(alpha=np.ones(1)))
