"""Latent semantic indexing: the truncated SVD, X = U S Q^T, of uncentred data (lecture 3).

Deerwester, Dumais, Furnas, Landauer and Harshman (1990).
"""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, squared_lengths
from topiclab.core.base import Factorization
from topiclab.core.fitting import IterativeModel
from topiclab.core.kernels import matmul
from topiclab.core.validation import check_at_most
from topiclab.factorization.randomized_svd import power_steps, svd_within


class LSI(Factorization, IterativeModel):
    """The best rank-K approximation of X, by randomized SVD.

    `components_` is Q^T, each row signed so that its largest entry is positive. `transform`
    folds documents or queries in, as X Q; for the training documents that is U S.
    `history_` holds the energy captured, which by default ends above 99.9% of the exact SVD's.

    >>> import topiclab as tl
    >>> tl.LSI(2).fit([[3, 0], [0, 4], [0, 0]]).singular_values_.round(6)
    array([4., 3.])

    Attributes:
        singular_values_: The diagonal of S.
        energy_ratio_: Each component's share s_k^2 / |X|^2 of the data's energy.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        max_iter: int = 200,
        tol: float = 2e-4,
        random_state: Seed = 0,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    def _fit(self, X: Counts) -> None:
        self._decompose(X, squared_lengths(X).sum())

    def _decompose(self, X: Counts, energy: float) -> None:
        K, rng = self.n_components, np.random.default_rng(self.random_state)
        check_at_most(K, X.shape, "rows", "columns")
        Y, _ = self._iterate(power_steps(X, K, 10 + K // 8, rng))
        _, self.singular_values_, self.components_ = svd_within(X, Y, K)
        self.energy_ratio_ = self.singular_values_**2 / (energy if energy > 0 else np.inf)

    def _transform(self, X: Counts) -> Matrix:
        return matmul(X, self.components_.T)
