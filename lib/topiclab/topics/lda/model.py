"""The LDA estimator (lectures 10 to 12, 17 and 18)."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.metaestimators import available_if

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, normalize_rows
from topiclab.core.fitting import IterativeModel
from topiclab.core.shards import Shards
from topiclab.core.threads import our_threads
from topiclab.core.validation import check_choice, check_integer, check_number
from topiclab.factorization.start import affordable, first_topics, sample_stride
from topiclab.topics.lda import cvb0, gibbs, online, variational
from topiclab.topics.lda.dirichlet import expected_log
from topiclab.topics.lda.seeds import mark_seeds, steer
from topiclab.topics.lda.state import Posterior, Priors
from topiclab.topics.plsa import fold_in

# Online steps shrink, so that bound creeps on long after the topics have settled.
TOLERANCES = {"cvb0": 2e-5, "variational": 2e-5, "online": 2e-4, "gibbs": 0.0}
FEWEST_ITERATIONS = 15


class LDA(IterativeModel):
    """Latent Dirichlet allocation.

    `components_` holds the posterior mean of the topics, and `transform` that of each document's
    proportions. An empty document gets the prior's mean.

    The corpus's size changes the collapsed methods. A larger one is swept in more blocks
    (blocks.py), and Gibbs sampling is exact only below 50,000 tokens. On a small one CVB0 takes up
    to 400 sweeps before it may stop, and on a very large one it guesses phi instead of storing it.

    Args:
        n_components: K, the number of topics.
        inference: "cvb0" is the fastest. "variational" can also `fit_shards`, and "online" can
            also `partial_fit`. "gibbs" needs whole counts, and takes all `max_iter` sweeps.
        alpha: The prior on proportions, per topic: one number or K numbers. Learned if unset.
        eta: The prior on topics, per word. Learned if unset.
        seed_words: Names for the first topics, each with words to steer it towards.
        burn_in: The Gibbs sweeps that are discarded; the rest are averaged. By default half.
        batch_size: The most documents in one online update of `fit`.
        init: "svd" starts from clusters of the documents, "random" from noise.
        tol: The relative change of the objective at which to stop; by default, the method's own.

    Attributes:
        alpha_, eta_: The priors in use.
        counts_: The expected number of times that each topic gave each word.
        lambda_: The parameters of each topic's Dirichlet posterior: the prior plus `counts_`.
        history_: The lower bound for the variational methods. Otherwise, the log-probability of
            the training tokens when each in turn is left out.
    """

    n_documents_: int
    _nonnegative = _always_sparse = True

    def __init__(
        self,
        n_components: int = 10,
        *,
        inference: str = "cvb0",
        alpha: float | Vector | None = None,
        eta: float | None = None,
        seed_words: Mapping[str, Sequence[str]] | None = None,
        burn_in: int | None = None,
        batch_size: int = 4096,
        init: str = "svd",
        max_iter: int = 1000,
        tol: float | None = None,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.inference = inference
        self.alpha = alpha
        self.eta = eta
        self.seed_words = seed_words
        self.burn_in = burn_in
        self.batch_size = batch_size
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    @available_if(lambda self: self._needs("online"))
    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Update the topics with one more batch, of a few thousand documents if possible.

        The first batch fixes the vocabulary. The corpus counts as the documents seen so far.
        """
        if hasattr(self, "counts_"):
            self._update(self.check_documents(X), self.components_)
        else:
            with self._fitting(X) as batch:
                beta, _ = self._start(batch, batch.shape[0])
                self.n_documents_ = self.n_iter_ = 0
                self.history_ = []
                self._update(batch, beta)
        return self

    @available_if(lambda self: self._needs("variational"))
    def fit_shards(self, parts: Sequence[Any], client: Any = None) -> Self:
        """Fit as if the parts were one corpus, running the E-step on a Dask client if given.

        A part is a Corpus, a matrix, or a function that returns one. The first part fixes the
        vocabulary. Only a sample of the documents, and their D x K gamma, is ever in one place.
        """
        if not isinstance(parts, list | tuple) or not parts:
            raise TypeError("parts must be a list of corpora, or of functions that return one.")
        with self._fitting(parts[0]() if callable(parts[0]) else parts[0]):
            shards = Shards(parts, copy(self).check_documents, client)
            sizes = shards.map(lambda X, _: X.shape[0], range(len(parts)))
            stride = sample_stride(sum(sizes))
            firsts = (sizes - np.cumsum(sizes)) % stride
            sample = sparse.vstack(shards.map(lambda X, first: X[first::stride], firsts.tolist()))
            beta, _ = self._start(sample, sum(sizes))
            steps = variational.variational_steps(shards, beta, self._priors())
            self._keep(self._iterate(steps, min_iter=FEWEST_ITERATIONS))
        return self

    @property
    def lambda_(self) -> Matrix:
        return self._priors().on_topics(self.n_features_in_) + self.counts_

    def _fit(self, X: Counts) -> None:
        beta, rng = self._start(X, X.shape[0])
        priors, patience = self._priors(), FEWEST_ITERATIONS
        if self.inference == "cvb0":
            steps = cvb0.cvb0_steps(X, beta, priors)
            patience = affordable(X, len(beta), FEWEST_ITERATIONS, 400)
        elif self.inference == "variational":
            steps = variational.variational_steps(Shards([X]), beta, priors)
        elif self.inference == "online":
            check_integer("batch_size", self.batch_size)
            steps = online.online_steps(X, beta, priors, self.batch_size, rng)
        else:
            steps = gibbs.gibbs_steps(X, beta, priors, self._burn_in(), rng)
        self._keep(self._iterate(steps, min_iter=patience))

    def _transform(self, X: Counts) -> Matrix:
        if self.inference != "variational":
            return fold_in(X, self.components_, self.alpha_)
        b = variational.weights(expected_log(self.lambda_))
        gamma = variational.e_step(X, variational.even_gamma(X, self.alpha_), self.alpha_, b)
        return normalize_rows(gamma)

    def _start(self, X: Counts, D: int) -> tuple[Matrix, np.random.Generator]:
        """Set the first priors, and return the first topics for a corpus of which X is a sample."""
        check_choice("inference", self.inference, TOLERANCES)
        K, alpha = self.n_components, np.ravel(0.1 if self.alpha is None else self.alpha)
        if len(alpha) not in (1, K):
            raise ValueError(f"alpha must be one number, or {K}: one a topic. Got {len(alpha)}.")
        for value in alpha.tolist():
            check_number("alpha", value)
        self.alpha_, self.eta_ = alpha * np.ones(K), 0.05 if self.eta is None else self.eta
        check_number("eta", self.eta_)

        self.n_documents_, rng = D, np.random.default_rng(self.random_state)
        beta, self.seed_counts_ = first_topics(X, K, self.init, rng), None
        if self.seed_words:
            mask = mark_seeds(self.seed_words, self.vocabulary_, K)
            beta, self.seed_counts_ = steer(X[:: sample_stride(X.shape[0])], beta, mask, D)
            self.names_ = dict(enumerate(map(str, self.seed_words)))
        return beta, rng

    def _update(self, batch: Counts, beta: Matrix) -> None:
        if batch.nnz:  # a batch of empty documents has nothing to teach
            D = self.n_documents_ + batch.shape[0]
            scaled = self.counts_ * (D / self.n_documents_) if self.n_documents_ else 0.0
            with our_threads():
                n_kw, priors, bound = online.online_step(
                    batch, beta, scaled, self._priors(), D, batch.shape[0] / D
                )
            self._keep(Posterior(n_kw, priors.alpha, priors.eta))
            self.n_documents_ = D
            self.history_.append(float(bound))

    def _keep(self, posterior: Posterior) -> None:
        n_kw, self.alpha_, self.eta_ = posterior
        self.counts_ = np.maximum(n_kw, 0, dtype=np.float64)
        self.components_ = normalize_rows(self.lambda_)

    def _priors(self) -> Priors:
        learn = self.alpha is None, self.eta is None
        return Priors(self.alpha_, float(self.eta_), *learn, self.seed_counts_)

    def _tolerance(self) -> float:
        own = self.tol is None or self.inference == "gibbs"
        return TOLERANCES[self.inference] if own else super()._tolerance()

    def _burn_in(self) -> int:
        burn_in = self.max_iter // 2 if self.burn_in is None else self.burn_in
        check_integer("burn_in", burn_in, least=0)
        if burn_in >= self.max_iter:
            raise ValueError(f"burn_in={burn_in} leaves none of max_iter={self.max_iter} sweeps.")
        return burn_in

    def _needs(self, inference: str) -> bool:
        if self.inference != inference:
            raise AttributeError(f"This method needs LDA(inference={inference!r}).")
        return True
