"""The LDA estimator (lectures 10 to 12, 17 and 18)."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.metaestimators import available_if

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, normalize_rows
from topiclab.core.fitting import IterativeModel
from topiclab.core.folding import FoldIn
from topiclab.core.shards import Shards
from topiclab.core.threads import our_threads
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import check_choice
from topiclab.factorization.start import affordable, first_topics, sample_stride
from topiclab.topics.lda.caution import choose_caution
from topiclab.topics.lda.methods import TOLERANCES, online_priors, steps_of
from topiclab.topics.lda.online import online_step
from topiclab.topics.lda.seeds import mark_seeds, steer
from topiclab.topics.lda.state import Posterior, Priors
from topiclab.topics.lda.variational import MeanField, variational_steps

FEWEST_ITERATIONS, MOST_PATIENCE = 15, 400  # a fit takes between these before it may stop


class LDA(TopicModel, IterativeModel):
    """Latent Dirichlet allocation.

    `components_` holds the posterior mean of the topics, and `transform` that of each document's
    proportions. An empty document gets the prior's mean.

    >>> import topiclab as tl
    >>> model = tl.LDA(2, random_state=0).fit(tl.datasets.toy())
    >>> int(model.transform(["a loan, and its tax"]).argmax()) == model.topic_of("tax")
    True

    Priors that are not given are learned under a hyperprior (priors.py). For that, CVB0 and online
    inference begin with 10 to 400 Gibbs sweeps, which `n_iter_` does not count (warm_up.py).

    The corpus's size changes the algorithm:

    - A small corpus gets a more thorough start (start.py), a firmer hyperprior, a longer warm-up,
      and up to 400 sweeps of CVB0 before it may stop.
    - A larger one is swept in more blocks (blocks.py). Gibbs sampling is exact only below 50,000
      tokens.
    - If nonzeros x K would take over 900 MB, CVB0 guesses each phi afresh instead of storing it.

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
        topics_: What the fit found. The next three describe its topics before any merging.
        alpha_, eta_: The priors in use.
        counts_: The expected number of times that each topic gave each word.
        lambda_: The parameters of each topic's Dirichlet posterior: the prior plus `counts_`.
        history_: The lower bound for the variational methods. Otherwise, the log-probability of
            the training tokens when each in turn is left out.
    """

    n_documents_: int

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
        if hasattr(self, "topics_"):
            batch = self.topics_.check_documents(X)
            if batch.nnz:  # a batch of empty documents has nothing to teach
                n_kw = self._add(batch, self.topics_.fitted, self.counts_, self.alpha_)
                self._keep(n_kw, self.topics_.rule)
            return self
        with self._fitting(X) as batch:
            beta, priors, rng = self._start(batch, batch.shape[0])
            priors = online_priors(batch, beta, priors, self.max_iter, rng)
            self.n_documents_ = self.n_iter_ = 0
            self.history_ = []
            n_kw = self._add(batch, beta, np.zeros_like(beta), priors.alpha)
            self._finish(Posterior(n_kw, priors.alpha, priors.eta), batch)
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
            beta, priors, _ = self._start(sample, sum(sizes))
            steps = variational_steps(shards, beta, priors)
            self._finish(self._iterate(steps, FEWEST_ITERATIONS), sample)
        return self

    @property
    def alpha_(self) -> Vector:
        return self.topics_.rule.alpha

    @property
    def counts_(self) -> Matrix:
        return np.maximum(self.lambda_ - self._on_topics(), 0)

    @property
    def lambda_(self) -> Matrix:
        totals = self.topics_.sizes + self._on_topics().sum(axis=1)
        return self.topics_.fitted * totals[:, None]

    def _fit(self, X: Counts) -> None:
        beta, priors, rng = self._start(X, X.shape[0])
        most = MOST_PATIENCE if self.inference == "cvb0" else FEWEST_ITERATIONS
        patience = affordable(X, self.n_components, FEWEST_ITERATIONS, most)
        self._finish(self._iterate(steps_of(X, beta, priors, self.get_params(), rng), patience), X)

    def _start(self, X: Counts, D: int) -> tuple[Matrix, Priors, np.random.Generator]:
        """Return the first topics and priors for D documents, of which X is a sample."""
        check_choice("inference", self.inference, TOLERANCES)
        K, rng = self.n_components, np.random.default_rng(self.random_state)
        priors = Priors.from_settings(self.alpha, self.eta, K)
        beta, self.n_documents_, self.seed_counts_ = first_topics(X, K, self.init, rng), D, None
        if self.seed_words:
            mask = mark_seeds(self.seed_words, self.vocabulary_, K)
            steered, seeds = steer(X[:: sample_stride(X.shape[0])], beta, mask, D)
            # Among topics of noise, one that began from documents would draw in all their words.
            beta = beta if self.init == "random" else steered
            priors, self.seed_counts_ = priors._replace(seeds=seeds), sparse.csr_array(seeds)
            self.name_topics(dict(enumerate(map(str, self.seed_words))))
        return beta, priors, rng

    def _add(self, batch: Counts, beta: Matrix, n_kw: Matrix, alpha: Vector) -> Matrix:
        """Return the counts n_kw after one more batch of a stream."""
        B, D = batch.shape[0], self.n_documents_ + batch.shape[0]
        scaled = n_kw * D / max(self.n_documents_, 1)
        with our_threads():
            n_kw, bound = online_step(batch, beta, scaled, alpha, D, B / D)
        self.n_documents_, self.history_ = D, [*self.history_, float(bound)]
        return n_kw

    def _finish(self, posterior: Posterior, X: Counts) -> None:
        """Keep a posterior, with the rule that suits the method and the documents X."""
        self.eta_, alpha = float(posterior.eta), posterior.alpha
        if self.inference == "variational":
            return self._keep(posterior.n_kw, MeanField(alpha, self._on_topics().sum(axis=1)))
        self._keep(posterior.n_kw, FoldIn(alpha))
        if self.alpha is None:
            caution = choose_caution(X, self.topics_.fitted, alpha)
            self.topics_ = self.topics_.replace(rule=FoldIn(alpha, caution))

    def _keep(self, n_kw: Matrix, rule: FoldIn | MeanField) -> None:
        n_kw = np.maximum(n_kw, 0, dtype=np.float64)
        self._found(normalize_rows(self._on_topics() + n_kw), n_kw.sum(axis=1), rule)

    def _on_topics(self) -> Matrix:
        """Return the Dirichlet prior of the topics: one row for all, or with seeds one for each."""
        even = np.full((1, self.n_features_in_), self.eta_)
        return even if self.seed_counts_ is None else even + self.seed_counts_.toarray()

    def _tolerance(self) -> float:
        own = self.tol is None or self.inference == "gibbs"
        return TOLERANCES[self.inference] if own else super()._tolerance()

    def _needs(self, inference: str) -> bool:
        if self.inference != inference:
            raise AttributeError(f"This method needs LDA(inference={inference!r}).")
        return True
