"""What every inference method for LDA starts from and hands back."""

from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Matrix, Vector


class Priors(NamedTuple):
    """The Dirichlet priors to start from, and which of them to learn.

    `seeds` holds K x V extra pseudo-counts, which tie seed words to their topics.
    """

    alpha: Vector
    eta: float
    learn_alpha: bool
    learn_eta: bool
    seeds: Matrix | None = None

    def on_topics(self, V: int) -> Matrix:
        """Return the Dirichlet parameters of the topics: one row for all, or one for each."""
        return np.full((1, V), self.eta) if self.seeds is None else self.eta + self.seeds


class Posterior(NamedTuple):
    """The expected number of times that each topic gave each word, and the priors in force."""

    n_kw: Matrix
    alpha: Vector
    eta: float
