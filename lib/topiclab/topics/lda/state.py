"""What every inference method for LDA starts from and hands back."""

from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Matrix, Vector
from topiclab.core.validation import check_number, one_per_topic

FIRST_ALPHA, FIRST_ETA = 0.1, 0.05  # where a prior that is to be learned starts


class Priors(NamedTuple):
    """The Dirichlet priors to start from, and which of them to learn.

    `seeds` holds K x V extra pseudo-counts, which tie seed words to their topics.
    """

    alpha: Vector
    eta: float
    learn_alpha: bool
    learn_eta: bool
    seeds: Matrix | None = None

    @classmethod
    def from_settings(cls, alpha: Vector | float | None, eta: float | None, K: int) -> Priors:
        """Check the priors that were given, and mark the others to be learned."""
        first_alpha = one_per_topic("alpha", FIRST_ALPHA if alpha is None else alpha, K)
        first_eta = FIRST_ETA if eta is None else eta
        check_number("eta", first_eta)
        return cls(first_alpha, float(first_eta), alpha is None, eta is None)

    def on_topics(self, V: int) -> Matrix:
        """Return the Dirichlet parameters of the topics: one row for all, or one for each."""
        return np.full((1, V), self.eta) if self.seeds is None else self.eta + self.seeds


class Posterior(NamedTuple):
    """The expected number of times that each topic gave each word, and the priors in force."""

    n_kw: Matrix
    alpha: Vector
    eta: float
