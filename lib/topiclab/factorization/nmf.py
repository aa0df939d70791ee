"""Nonnegative matrix factorization (lectures 2 and 4)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, normalize_rows, row_sums
from topiclab.core.base import Factorization, Model
from topiclab.core.fitting import IterativeModel, Steps
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import check_choice, tidy_sparse
from topiclab.factorization import nmf_frobenius, nmf_kl
from topiclab.factorization.start import first_topics


@dataclass(frozen=True)
class BestWeights:
    """The rule that gives a document the row of W with the least loss."""

    loss: str

    def __call__(self, X: Counts, H: Matrix, sizes: Vector) -> Matrix:
        H = np.array(H, order="F")
        if self.loss == "kl":
            return nmf_kl.best_weights(tidy_sparse(X), H)
        return nmf_frobenius.best_weights(X, H)


class NMF(TopicModel, Factorization, IterativeModel):
    """X = W H, approximately, with no negative entry in either factor.

    `components_` is H, with each row scaled to sum to 1, and `transform` returns W.
    `topics_.transform` scales each row of W to sum to 1. `history_` holds the loss.

    >>> import topiclab as tl
    >>> model = tl.NMF(2, random_state=0)
    >>> model.inverse_transform(model.fit_transform([[2, 0], [0, 1], [2, 3]])).round(1)
    array([[2., 0.],
           [0., 1.],
           [2., 3.]])

    Args:
        n_components: K, the number of rows of H.
        loss: "frobenius" for the squared error, or "kl" for the generalized KL divergence.
        solver: "multiplicative", or "auto": coordinate descent for the squared error, which is
            much faster, and multiplicative updates for KL.
        init: "svd" starts from the leading singular vectors, "random" from noise.
    """

    _always_sparse = False

    def __init__(
        self,
        n_components: int = 10,
        *,
        loss: str = "frobenius",
        solver: str = "auto",
        init: str = "svd",
        max_iter: int = 1000,
        tol: float = 1e-5,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.loss = loss
        self.solver = solver
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    def transform(self, X: Any) -> Matrix:
        """Return W, whose rows grow with the documents' lengths."""
        return Model.transform(self, X)

    def _fit(self, X: Counts) -> None:
        check_choice("loss", self.loss, ["frobenius", "kl"])
        check_choice("solver", self.solver, ["auto", "multiplicative"])
        check_choice("init", self.init, ["svd", "random"])
        W, H = self._iterate(self._steps(X, np.random.default_rng(self.random_state)))
        self._found(normalize_rows(H), row_sums(W.T) * row_sums(H), BestWeights(self.loss))

    def _steps(self, X: Counts, rng: np.random.Generator) -> Steps[tuple[Matrix, Matrix]]:
        if self.loss == "kl":
            X = tidy_sparse(X)
            H = first_topics(X, self.n_components, self.init, rng)
            return nmf_kl.multiplicative_steps(X, nmf_kl.even_weights(X, H), H)

        start = nmf_frobenius.svd_start if self.init == "svd" else nmf_frobenius.random_start
        fast = self.solver == "auto"
        update = nmf_frobenius.coordinate_update if fast else nmf_frobenius.multiplicative_update
        return nmf_frobenius.alternating_steps(X, *start(X, self.n_components, rng), update)

    def _transform(self, X: Counts) -> Matrix:
        return self.topics_.weights(X)
