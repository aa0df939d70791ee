"""What every inference method for LDA starts from and hands back."""

from typing import NamedTuple

from topiclab.core.arrays import Matrix, Vector


class Priors(NamedTuple):
    """The Dirichlet priors to start from, and which of them to learn."""

    alpha: Vector
    eta: float
    learn_alpha: bool
    learn_eta: bool


class Posterior(NamedTuple):
    """The expected number of times that each topic gave each word, and the priors in force."""

    n_kw: Matrix
    alpha: Vector
    eta: float
