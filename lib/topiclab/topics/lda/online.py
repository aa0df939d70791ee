"""Online variational inference for LDA: an M-step after every batch of documents (lecture 17).

    n <- (1 - rho_t) n + rho_t (D / batch size) n_batch,      lambda = eta + n

Passes over a corpus take rho_t = (1 + t)^-kappa. A stream takes the batch's share of the
documents so far, which forgets nothing and weighs them all alike.

Hoffman, Blei and Bach (2010), with one change: the E-step sees E[beta], not exp E[log beta]. The
latter all but bars a topic from a word that it has not met yet, so the first batches would
decide everything.
"""

import numpy as np
from sklearn.utils import gen_even_slices

from topiclab.core.arrays import Counts, Matrix, normalize_rows
from topiclab.core.fitting import Steps
from topiclab.topics.lda.dirichlet import newton
from topiclab.topics.lda.state import Posterior, Priors
from topiclab.topics.lda.variational import summarize
from topiclab.topics.priors import learn_symmetric

KAPPA = 0.7  # between 0.5 and 1, the steps shrink slowly enough to get there, and do settle


def online_step(
    batch: Counts, beta: Matrix, n_kw: Matrix | float, priors: Priors, D: int, rho: float
) -> tuple[Matrix, Priors, float]:
    """Blend one batch into the counts of a corpus of D documents. Also returns its bound."""
    _, statistics = summarize(batch, None, priors.alpha, beta)
    n_kw = (1 - rho) * n_kw + rho * D / batch.shape[0] * statistics.n_kw
    alpha, eta = priors.alpha, priors.eta
    if priors.learn_alpha:
        alpha = alpha + rho * (newton(alpha, statistics.log_theta / batch.shape[0]) - alpha)
    if priors.learn_eta:
        eta = learn_symmetric(n_kw, eta)
    return n_kw, priors._replace(alpha=alpha, eta=eta), statistics.bound


def online_steps(
    X: Counts, beta: Matrix, priors: Priors, batch_size: int, rng: np.random.Generator
) -> Steps[Posterior]:
    """Pass over X for ever, in batches of a random order. Yields the sum of the batches' bounds."""
    (D, V), n_kw, t = X.shape, np.zeros_like(beta), 0
    order = rng.permutation(D)
    batches = [X[order[rows]] for rows in gen_even_slices(D, -(-D // batch_size))]
    while True:
        total = 0.0
        for batch in batches:
            n_kw, priors, bound = online_step(batch, beta, n_kw, priors, D, (1 + t) ** -KAPPA)
            beta = normalize_rows(priors.on_topics(V) + n_kw)
            total, t = total + bound, t + 1
        yield Posterior(n_kw, priors.alpha, priors.eta), total
