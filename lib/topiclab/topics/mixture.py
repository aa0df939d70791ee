"""The mixture of unigrams: each document draws one topic, and all its words from it (lecture 7).

Nigam, McCallum, Thrun and Mitchell (2000).
"""

from dataclasses import dataclass

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, row_sums, sum_rows_by
from topiclab.core.fitting import IterativeModel, Steps
from topiclab.core.kernels import matmul
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import check_choice, check_number
from topiclab.factorization.start import first_topics
from topiclab.topics.collapsed_mixture import TEMPERED_SWEEPS, collapsed_steps
from topiclab.topics.priors import on_eta
from topiclab.topics.unigram import choose_eta, smoothed


def e_step(X: Counts, pi: Vector, beta: Matrix) -> tuple[Matrix, Vector]:
    """Return the responsibilities r_dk = P(z_d = k | d), and each document's log P(d).

    log P(d, z_d = k) = log pi_k + sum_w X_dw log beta_kw
    """
    log_joint = _log(pi) + matmul(X, _log(beta).T)
    peak = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(log_joint - peak)  # log-sum-exp: the largest entry of each row becomes 1
    total = row_sums(joint)[:, None]
    return joint / total, (peak + np.log(total))[:, 0]


def m_step(X: Counts, r: Matrix, eta: float) -> tuple[Vector, Matrix]:
    """Return pi_k = sum_d r_dk / D, and beta_kw in proportion to eta + sum_d r_dk X_dw."""
    return row_sums(r.T) / len(r), smoothed(matmul(X.T, r).T, eta)


def em_steps(X: Counts, r: Matrix, eta: float) -> Steps[tuple[Vector, Matrix]]:
    """Alternate the steps. Yields (pi, beta) and sum_d log P(d) + eta sum_kw log beta_kw."""
    while True:
        pi, beta = m_step(X, r, eta)
        r, log_p = e_step(X, pi, beta)
        yield (pi, beta), log_p.sum() + eta * _log(beta).sum()


def _log(p: Matrix) -> Matrix:
    return np.log(np.maximum(p, 1e-300))  # with eta = 0, a word may be ruled out by every topic


@dataclass(frozen=True)
class OneTopicEach:
    """The rule that gives a document its posterior over its one topic. The sizes are pi."""

    def __call__(self, X: Counts, beta: Matrix, sizes: Vector) -> Matrix:
        return e_step(X, sizes, beta)[0]


class MixtureOfUnigrams(TopicModel, IterativeModel):
    """Clusters documents by EM. `transform` gives each document's posterior over its one topic.

    `history_` holds the log-likelihood plus the log-prior that `eta` stands for. The start is
    more thorough on a small corpus (start.py).

    >>> import topiclab as tl
    >>> model = tl.MixtureOfUnigrams(2, random_state=0).fit(tl.datasets.toy())
    >>> int(model.transform(["ship at sea"]).argmax()) == model.topic_of("sea")
    True

    Args:
        n_components: K, the number of topics.
        inference: "em", or "collapsed", which leaves each document out of its own counts. That is
            slower, but better on short texts. Its `history_` is the log-probability so left out.
        eta: The pseudo-count that is added to each word in each topic. If unset, it is learned
            from the first grouping of the documents and then held fixed.
        init: "svd" starts from clusters of the documents, "random" from noise.

    Attributes:
        weights_: pi, the share of documents that each topic is expected to get.
        eta_: The pseudo-count in use.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        inference: str = "em",
        eta: float | None = None,
        init: str = "svd",
        max_iter: int = 500,
        tol: float = 1e-6,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.inference = inference
        self.eta = eta
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    @property
    def weights_(self) -> Vector:
        return self.topics_.add_merged(self.topics_.sizes)

    def _fit(self, X: Counts) -> None:
        check_choice("inference", self.inference, ["em", "collapsed"])
        K = self.n_components
        beta = first_topics(X, K, self.init, np.random.default_rng(self.random_state))
        r, _ = e_step(X, np.full(K, 1 / K), beta)
        hard_counts = sum_rows_by(X, r.argmax(axis=1), K)
        self.eta_ = choose_eta(hard_counts, self.eta, on_eta(X.shape[0]))
        if self.inference == "em":
            pi, beta = self._iterate(em_steps(X, r, self.eta_))
        else:
            check_number("eta", self.eta_)
            pi, beta = self._iterate(collapsed_steps(X, r, self.eta_), TEMPERED_SWEEPS + 3)
        self._found(beta, pi, OneTopicEach())
