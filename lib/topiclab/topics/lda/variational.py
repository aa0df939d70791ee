"""Mean-field variational inference for smoothed LDA (lecture 11).

The posterior is approximated by theta_d ~ Dirichlet(gamma_d), beta_k ~ Dirichlet(lambda_k), and
a distribution phi over topics for each token. With t = exp E[log theta] and b = exp E[log beta],
the best phi is t_dk b_kw / (t b)_dw, so it is never stored: the updates need only R = X / (t b).

Blei, Ng and Jordan (2003), "Latent Dirichlet allocation", section 5.
"""

from itertools import count

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.fitting import Steps, settle_rows
from topiclab.core.kernels import count_ratio, matmul
from topiclab.core.likelihood import log_likelihood
from topiclab.topics.lda.dirichlet import expected_log, kl_from_prior, newton
from topiclab.topics.lda.state import Posterior, Priors

FRESH_STARTS = 10  # a gamma that is carried over from the start locks in the first topics' errors
INNER_STEPS = 10


def weights(e_log: Matrix) -> Matrix:
    """Return exp(e_log), kept high enough that a product of two never underflows."""
    return np.exp(np.maximum(e_log, -230))


def even_gamma(X: Counts, alpha: Vector) -> Matrix:
    """Return the gamma that spreads each document's tokens evenly over the topics."""
    return alpha + X.sum(axis=1)[:, None] / len(alpha)


def e_step(X: Counts, gamma: Matrix, alpha: Vector, b: Matrix, max_iter: int = 200) -> Matrix:
    """Repeat gamma <- alpha + t * (R b^T) for each document until it settles.

    For LDA without smoothing, b is beta itself.
    """

    def update(X: Counts, gamma: Matrix) -> Matrix:
        t = weights(expected_log(gamma))
        return alpha + t * matmul(count_ratio(X, t, b), b.T)

    b = np.asfortranarray(b)
    return settle_rows(update, X, gamma, max_iter)


def expected_counts(X: Counts, t: Matrix, b: Matrix) -> Matrix:
    """Return n_kw = sum_d X_dw phi_dwk = b * (t^T R). The M-step is lambda <- eta + n."""
    return b * matmul(count_ratio(X, t, b).T, t).T


def document_bound(X: Counts, gamma: Matrix, alpha: Vector, b: Matrix) -> float:
    """Return the lower bound at the best phi: sum X log(t b) - sum_d KL(q(theta_d) || prior)."""
    log_t = expected_log(gamma)
    return log_likelihood(X, weights(log_t), b) - kl_from_prior(gamma, alpha, log_t)


def variational_steps(X: Counts, beta: Matrix, priors: Priors) -> Steps[Posterior]:
    """Alternate E-step and M-step from the topics beta. Yields the lower bound on log P(X)."""
    alpha, eta, b = priors.alpha, np.full(X.shape[1], priors.eta), beta
    for iteration in count():
        if iteration < FRESH_STARTS:
            gamma = even_gamma(X, alpha)
        gamma = e_step(X, gamma, alpha, b, INNER_STEPS)
        log_t = expected_log(gamma)
        n_kw = expected_counts(X, weights(log_t), b)
        log_b = expected_log(eta + n_kw)
        b, lam = weights(log_b), eta + n_kw

        bound = document_bound(X, gamma, alpha, b) - kl_from_prior(lam, eta, log_b)
        yield Posterior(n_kw, alpha, float(eta[0])), bound

        if priors.learn_alpha and iteration >= FRESH_STARTS - 1:
            alpha = newton(alpha, log_t.mean(axis=0))
        if priors.learn_eta and iteration >= FRESH_STARTS - 1:  # equal inputs keep eta symmetric
            eta = newton(eta, np.full_like(eta, log_b.mean()), n_steps=3)
