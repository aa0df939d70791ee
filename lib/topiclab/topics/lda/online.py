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

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows
from topiclab.core.fitting import Steps
from topiclab.topics.lda.state import Posterior, Priors
from topiclab.topics.lda.variational import summarize

KAPPA = 0.7  # between 0.5 and 1, the steps shrink slowly enough to get there, and do settle


def online_step(
    batch: Counts, beta: Matrix, n_kw: Matrix, alpha: Vector, D: int, rho: float
) -> tuple[Matrix, float]:
    """Blend one batch into the counts of a corpus of D documents. Also returns its bound."""
    _, statistics = summarize(batch, None, alpha, beta)
    return (1 - rho) * n_kw + rho * D / batch.shape[0] * statistics.n_kw, statistics.bound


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
            n_kw, bound = online_step(batch, beta, n_kw, priors.alpha, D, (1 + t) ** -KAPPA)
            beta = normalize_rows(priors.on_topics(V) + n_kw)
            total, t = total + bound, t + 1
        yield Posterior(n_kw, priors.alpha, priors.eta), total
