"""Mean-field variational inference for smoothed LDA (lecture 11).

The posterior is approximated by theta_d ~ Dirichlet(gamma_d), beta_k ~ Dirichlet(lambda_k), and
a distribution phi over topics for each token. With t = exp E[log theta] and b = exp E[log beta],
the best phi is t_dk b_kw / (t b)_dw, so it is never stored: the updates need only R = X / (t b).

Blei, Ng and Jordan (2003), "Latent Dirichlet allocation", section 5.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows
from topiclab.core.fitting import Steps, settle_rows
from topiclab.core.kernels import count_ratio, matmul
from topiclab.core.likelihood import log_likelihood_from_ratio
from topiclab.core.shards import Shards
from topiclab.topics.lda.dirichlet import expected_log, kl_from_prior, log_normalizer, newton
from topiclab.topics.lda.state import Posterior, Priors
from topiclab.topics.priors import least_alpha, on_alpha, on_eta

FRESH_STARTS = 10  # a gamma that is carried over from the start locks in the first topics' errors
INNER_STEPS = 10


class Statistics(NamedTuple):
    """Sums over documents, so those of separate shards simply add."""

    n_kw: Matrix
    log_theta: Vector
    bound: float
    n_documents: int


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


@dataclass(frozen=True, eq=False)
class MeanField:
    """The rule that runs the E-step for a document, and returns the mean of q(theta).

    `prior_totals` is what each row of lambda holds besides its topic's tokens.
    """

    alpha: Vector
    prior_totals: Vector

    def __call__(self, X: Counts, beta: Matrix, sizes: Vector) -> Matrix:
        b = weights(expected_log(beta * (sizes + self.prior_totals)[:, None]))
        return normalize_rows(e_step(X, even_gamma(X, self.alpha), self.alpha, b))


def summarize(
    X: Counts, gamma: Matrix | None, alpha: Vector, b: Matrix
) -> tuple[Matrix, Statistics]:
    """Run the E-step from gamma, or afresh. Returns gamma and all that the M-step needs.

    n_kw = sum_d X_dw phi_dwk = b * (t^T R)
    bound = sum X log(t b) - sum_d KL(q(theta_d) || prior)
    """
    gamma = e_step(X, even_gamma(X, alpha) if gamma is None else gamma, alpha, b, INNER_STEPS)
    log_t = expected_log(gamma)
    t = weights(log_t)
    R = count_ratio(X, t, b)
    bound = log_likelihood_from_ratio(X, R) - kl_from_prior(gamma, alpha, log_t)
    return gamma, Statistics(b * matmul(R.T, t).T, log_t.sum(axis=0), bound, X.shape[0])


def topic_bound(n_kw: Matrix, b: Matrix, prior: Matrix) -> float:
    """Return what the bound gains when the fixed topics b give way to lambda = prior + n."""
    return (log_normalizer(prior) - log_normalizer(prior + n_kw)).sum() - (n_kw * np.log(b)).sum()


def best_alpha(alpha: Vector, statistics: Statistics, D: int) -> Vector:
    """Return the alpha that raises the bound most, from some or all of a corpus's D documents."""
    mean_log = statistics.log_theta / statistics.n_documents
    return newton(alpha, mean_log, on_alpha(D).per(D), least_alpha(len(alpha)))


def learn_priors(priors: Priors, statistics: Statistics, log_b: Matrix) -> Priors:
    """Raise the bound over the priors that are not fixed, given E[log beta]."""
    D = statistics.n_documents
    if priors.learn_alpha:
        priors = priors._replace(alpha=best_alpha(priors.alpha, statistics, D))
    if priors.learn_eta:
        same = np.ones(log_b.shape[1])  # equal inputs keep eta symmetric
        eta = newton(priors.eta * same, log_b.mean() * same, on_eta(D).per(log_b.size), n_steps=3)
        priors = priors._replace(eta=eta[0])
    return priors


def hyperprior_penalty(priors: Priors, D: int) -> float:
    """Return what the priors that are learned pay for leaving their hyperpriors' means."""
    penalty = on_eta(D).shortfall(priors.eta) if priors.learn_eta else 0
    if priors.learn_alpha and len(priors.alpha) > 1:
        penalty += on_alpha(D).shortfall(priors.alpha)
    return penalty


def variational_steps(shards: Shards, beta: Matrix, priors: Priors) -> Steps[Posterior]:
    """Alternate E-step and M-step from the topics beta. Yields the lower bound on log P(X)."""
    b = beta
    for iteration in count():
        if iteration < FRESH_STARTS:
            gammas: Sequence[Matrix | None] = [None] * len(shards)
        gammas, parts = zip(*shards.map(summarize, gammas, priors.alpha, b), strict=True)
        total = Statistics._make(map(sum, zip(*parts, strict=True)))

        prior = priors.on_topics(b.shape[1])
        bound = total.bound + topic_bound(total.n_kw, b, prior)
        bound -= hyperprior_penalty(priors, total.n_documents)
        yield Posterior(total.n_kw, priors.alpha, priors.eta), bound

        log_b = expected_log(prior + total.n_kw)
        b = weights(log_b)
        if iteration >= FRESH_STARTS - 1:
            priors = learn_priors(priors, total, log_b)
