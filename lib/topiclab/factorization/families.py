"""Exponential families, P(x | psi) = P0(x) exp(x psi - A(psi)), each given by its A (lecture 5)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from topiclab.core.arrays import Matrix


class Family(NamedTuple):
    """The log-partition function A, its first two derivatives, and the largest possible x."""

    log_partition: Callable[[Matrix], Matrix]
    mean: Callable[[Matrix], Matrix]
    variance: Callable[[Matrix], Matrix]
    highest: float = np.inf


FAMILIES = {
    "gaussian": Family(lambda psi: psi**2 / 2, lambda psi: psi, np.ones_like),
    "bernoulli": Family(
        lambda psi: np.logaddexp(0, psi), expit, lambda psi: expit(psi) * expit(-psi), 1
    ),
    "poisson": Family(np.exp, np.exp, np.exp),
}
