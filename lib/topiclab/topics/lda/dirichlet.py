"""The Dirichlet distribution's part in variational inference (lectures 10 and 11)."""

import numpy as np
from scipy.special import digamma, gammaln, polygamma

from topiclab.core.arrays import Matrix, Vector
from topiclab.topics.priors import FLAT, Hyperprior


def expected_log(gamma: Matrix) -> Matrix:
    """Return E[log theta_k] = psi(gamma_k) - psi(sum gamma) for theta ~ Dirichlet(each row)."""
    return digamma(gamma) - digamma(gamma.sum(axis=-1, keepdims=True))


def log_normalizer(alpha: Matrix) -> Vector:
    """Return log Gamma(sum alpha) - sum log Gamma(alpha_k) for each row."""
    return gammaln(alpha.sum(axis=-1)) - gammaln(alpha).sum(axis=-1)


def kl_from_prior(gamma: Matrix, alpha: Vector, e_log: Matrix) -> float:
    """Return the sum of KL(Dirichlet(row) || Dirichlet(alpha)), given expected_log(gamma)."""
    return (log_normalizer(gamma) - log_normalizer(alpha)).sum() + ((gamma - alpha) * e_log).sum()


def newton(
    alpha: Vector,
    mean_log: Vector,
    hyperprior: Hyperprior = FLAT,
    least: float = 1e-4,
    n_steps: int = 20,
) -> Vector:
    """Maximize f(alpha) = log_normalizer(alpha) + alpha . mean_log + the hyperprior's log-density.

    The Hessian is diag(v) + c 1 1^T, so a step of Newton's method costs O(K): Blei, Ng and Jordan
    (2003), A.2. A step is halved until it stays positive and does not lower f.
    """

    def f(a: Vector) -> float:
        return float(log_normalizer(a) + a @ mean_log) + hyperprior.log_density(a)

    if len(alpha) == 1:  # one topic has proportion 1 under any prior
        return alpha
    shape, rate = hyperprior
    for _ in range(n_steps):
        g = mean_log - expected_log(alpha) + shape / alpha - rate
        v, c = -polygamma(1, alpha) - shape / alpha**2, polygamma(1, alpha.sum())
        step = (g - (g / v).sum() / (1 / c + (1 / v).sum())) / v
        trials = (alpha - step / 2**halvings for halvings in range(30))
        clipped = (np.maximum(a, least) for a in trials if a.min() > 0)
        current = f(alpha)
        better = next((a for a in clipped if f(a) >= current), alpha)
        if np.allclose(better, alpha, rtol=1e-5, atol=0):
            return better
        alpha = better
    return alpha
