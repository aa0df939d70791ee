"""The LDA estimator (lectures 10 to 12)."""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, normalize_rows
from topiclab.core.fitting import IterativeModel
from topiclab.core.validation import check_choice, check_integer, check_number
from topiclab.factorization.start import affordable, first_topics
from topiclab.topics.lda import cvb0, gibbs, variational
from topiclab.topics.lda.dirichlet import expected_log
from topiclab.topics.lda.state import Priors
from topiclab.topics.plsa import fold_in


class LDA(IterativeModel):
    """Latent Dirichlet allocation.

    `components_` holds the posterior mean of the topics, and `transform` that of each document's
    proportions. An empty document gets the prior's mean.

    Args:
        n_components: K, the number of topics.
        inference: "cvb0", which is the fastest and predicts best; "variational"; or "gibbs",
            which needs whole counts and always takes `max_iter` sweeps.
        alpha: The prior on proportions, per topic: one number or K numbers. Learned if unset.
        eta: The prior on topics, per word. Learned if unset.
        burn_in: The Gibbs sweeps that are discarded; the rest are averaged. By default half.
        init: "svd" starts from clusters of the documents, "random" from noise.

    Attributes:
        alpha_, eta_: The priors in use.
        lambda_: The parameters of each topic's Dirichlet posterior: eta plus expected counts.
        history_: The lower bound for "variational". Otherwise, the log-probability of each
            training token when it is left out.
    """

    _nonnegative = _always_sparse = True

    def __init__(
        self,
        n_components: int = 10,
        *,
        inference: str = "cvb0",
        alpha: float | Vector | None = None,
        eta: float | None = None,
        burn_in: int | None = None,
        init: str = "svd",
        max_iter: int = 1000,
        tol: float = 2e-5,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.inference = inference
        self.alpha = alpha
        self.eta = eta
        self.burn_in = burn_in
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    def _fit(self, X: Counts) -> None:
        check_choice("inference", self.inference, ["cvb0", "variational", "gibbs"])
        priors = self._first_priors()
        rng = np.random.default_rng(self.random_state)
        beta = first_topics(X, self.n_components, self.init, rng)
        patience: int | None
        if self.inference == "cvb0":
            steps, patience = cvb0.cvb0_steps(X, beta, priors), affordable(X, len(beta), 15, 400)
        elif self.inference == "variational":
            steps, patience = variational.variational_steps(X, beta, priors), 15
        else:
            steps, patience = gibbs.gibbs_steps(X, beta, priors, self._burn_in(), rng), None
        n_kw, self.alpha_, self.eta_ = self._iterate(steps, min_iter=patience)
        self.lambda_ = np.maximum(n_kw, 0, dtype=np.float64) + self.eta_
        self.components_ = normalize_rows(self.lambda_)

    def _transform(self, X: Counts) -> Matrix:
        if self.inference != "variational":
            return fold_in(X, self.components_, self.alpha_)
        b = variational.weights(expected_log(self.lambda_))
        gamma = variational.e_step(X, variational.even_gamma(X, self.alpha_), self.alpha_, b)
        return normalize_rows(gamma)

    def _burn_in(self) -> int:
        burn_in = self.max_iter // 2 if self.burn_in is None else self.burn_in
        check_integer("burn_in", burn_in, least=0)
        if burn_in >= self.max_iter:
            raise ValueError(f"burn_in={burn_in} leaves none of max_iter={self.max_iter} sweeps.")
        return burn_in

    def _first_priors(self) -> Priors:
        K = self.n_components
        alpha = np.ravel(0.1 if self.alpha is None else self.alpha)
        eta = 0.05 if self.eta is None else self.eta
        if len(alpha) not in (1, K):
            raise ValueError(f"alpha must be one number, or {K}: one a topic. Got {len(alpha)}.")
        for value in alpha.tolist():
            check_number("alpha", value)
        check_number("eta", eta)
        return Priors(alpha * np.ones(K), float(eta), self.alpha is None, self.eta is None)
