"""Probabilistic latent semantic analysis: each token draws its own topic (lectures 8 and 9).

    P(w|d) = sum_k theta_dk beta_kw

Hofmann (1999), "Probabilistic latent semantic indexing".
"""

from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, distributions, with_values
from topiclab.core.fitting import IterativeModel, Steps, after
from topiclab.core.folding import fold_in
from topiclab.core.kernels import count_ratio, matmul
from topiclab.core.likelihood import log_likelihood, log_likelihood_from_ratio, perplexity_of
from topiclab.core.splits import split_tokens
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import tidy_sparse
from topiclab.factorization.start import affordable, first_topics

TEMPERATURES = [round(0.95**stage, 3) for stage in range(15)]  # values of tau, from 1 to 0.49
STEPS_PER_STAGE = 20
MOST_PATIENCE = 400  # on a small corpus, steps that are taken even if the objective looks flat


def em_step(
    X: Counts, theta: Matrix, beta: Matrix, tau: float = 1.0
) -> tuple[Matrix, Matrix, float]:
    """Take one EM step without storing the responsibilities. Costs O(nnz(X) K).

    With R = X / (theta beta) at the nonzeros of X:

        theta <- theta * (R beta^T)      beta <- beta * (theta^T R)

    and each row is normalized. Tempering first raises every entry of both to the power tau.
    Also returns sum X log(theta beta) / tau before the step: at tau = 1, the log-likelihood.
    """
    if tau != 1:
        theta, beta = theta**tau, beta**tau
    R = count_ratio(X, theta, beta)
    new_theta = distributions(theta * matmul(R, beta.T))
    new_beta = distributions(beta * matmul(R.T, theta).T)
    return new_theta, new_beta, log_likelihood_from_ratio(X, R) / tau


def em_steps(
    X: Counts, theta: Matrix, beta: Matrix, tau: float = 1.0
) -> Steps[tuple[Matrix, Matrix]]:
    """Repeat `em_step`. Yields (theta, beta) and the objective before the step."""
    while True:
        theta, beta, objective = em_step(X, theta, beta, tau)
        yield (theta, beta), objective


def hold_out(X: Counts) -> tuple[Counts, Counts]:
    """Set a tenth of the tokens aside, less those of words that the rest never shows."""
    seen, unseen = split_tokens(X, 0.1)
    known = (seen.sum(axis=0) > 0)[unseen.indices]
    return seen, tidy_sparse(with_values(unseen, unseen.data * known))


def temper(
    seen: Counts, unseen: Counts, theta: Matrix, beta: Matrix
) -> tuple[Matrix, Matrix, dict[float, float]]:
    """Lower tau from 1, a stage at a time, for as long as the unseen tokens are predicted better.

    Every stage starts from the given theta and beta, since overfitting is slow to undo.
    Returns the best stage's theta and beta, and the perplexity at each tau that was tried.
    """
    schedule: dict[float, float] = {}
    for tau in TEMPERATURES:
        trial, _ = after(STEPS_PER_STAGE, em_steps(seen, theta, beta, tau))
        schedule[tau] = perplexity_of(unseen, *trial)
        if schedule[tau] > min(schedule.values()):
            break
        best = trial
    return *best, schedule


def steps_before_overfitting(seen: Counts, unseen: Counts, theta: Matrix, beta: Matrix) -> int:
    """Count the steps of plain EM that each lower the perplexity of the unseen tokens."""
    scores = (perplexity_of(unseen, *state) for state, _ in em_steps(seen, theta, beta))
    return next(n for n, (old, new) in enumerate(pairwise(scores), 1) if new > old * (1 - 1e-6))


@dataclass(frozen=True)
class Tempered:
    """The rule that folds a document in at tau. An empty one gets the corpus's proportions."""

    tau: float

    def __call__(self, X: Counts, beta: Matrix, sizes: Vector) -> Matrix:
        theta = fold_in(X, beta, tau=self.tau)
        theta[X.sum(axis=1) == 0] = sizes / sizes.sum()
        return theta


class PLSA(TopicModel, IterativeModel):
    """Fits topics, and each document's proportions of them, by EM.

    `transform` folds documents in. An empty document gets the corpus's proportions.
    `history_` holds the objective of `em_step` on all the tokens, at the final tau. On a small
    corpus EM takes up to 400 steps before it may stop, and the start is more thorough (start.py).

    >>> import topiclab as tl
    >>> model = tl.PLSA(2, tempered=False, random_state=0).fit(tl.datasets.toy())
    >>> model.topic_of("tax") == model.topic_of("loan") != model.topic_of("sea")
    True

    Args:
        n_components: K, the number of topics.
        tempered: Choose tau on a tenth of the tokens, then fit all of them at that tau. False
            is plain EM, which overfits.
        early_stopping: With tempered=False, take only as many steps as help that tenth.
        init: "svd" starts from clusters of the documents, "random" from noise.

    Attributes:
        weights_: P(z), each topic's share of the training tokens.
        tau_: The inverse temperature in use.
        schedule_: The held-out perplexity at each tau that was tried.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        tempered: bool = True,
        early_stopping: bool = False,
        init: str = "svd",
        max_iter: int = 1000,
        tol: float = 1e-5,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.tempered = tempered
        self.early_stopping = early_stopping
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    @property
    def weights_(self) -> Vector:
        return self.topics_.add_merged(self.topics_.sizes)

    @property
    def tau_(self) -> float:
        return self.topics_.rule.tau

    def aic(self, X: Any) -> float:
        """Return -2 log-likelihood + 2 (free parameters) on the training documents."""
        return self._penalized(self.check_documents(X), 2)

    def bic(self, X: Any) -> float:
        """Return -2 log-likelihood + log(tokens) (free parameters) on the training documents."""
        X = self.check_documents(X)
        return self._penalized(X, np.log(X.sum()))

    def _penalized(self, X: Counts, price: float) -> float:
        (K, V), D = self.components_.shape, X.shape[0]
        fit = log_likelihood(X, self._transform(X), self.components_)
        return float(-2 * fit + price * (K * (V - 1) + D * (K - 1)))

    def _fit(self, X: Counts) -> None:
        if self.tempered and self.early_stopping:
            raise ValueError("early_stopping replaces tempering: pass tempered=False with it.")
        K = self.n_components
        seen, unseen = hold_out(X) if self.tempered or self.early_stopping else (X, X[:0])
        if not unseen.nnz:  # too few tokens to spare any
            seen = X
        beta = first_topics(seen, K, self.init, np.random.default_rng(self.random_state))
        theta = np.full((X.shape[0], K), 1 / K)

        tau, n_steps = 1.0, None
        self.schedule_: dict[float, float] = {}
        if unseen.nnz and self.tempered:
            theta, beta, self.schedule_ = temper(seen, unseen, theta, beta)
            tau = min(self.schedule_, key=self.schedule_.__getitem__)
        elif unseen.nnz:
            n_steps = steps_before_overfitting(seen, unseen, theta, beta)

        steps = islice(em_steps(X, theta, beta, tau), n_steps)
        theta, beta = self._iterate(steps, affordable(X, K, least=1, most=MOST_PATIENCE))
        self._found(beta, X.sum(axis=1) @ theta / X.sum(), Tempered(tau))
