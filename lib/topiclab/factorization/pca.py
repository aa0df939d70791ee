"""Principal component analysis: LSI of the data less its mean (lectures 2, 3 and 15)."""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, squared_lengths
from topiclab.core.kernels import matmul
from topiclab.factorization.lsi import LSI
from topiclab.factorization.randomized_svd import Products


def centred(X: Counts, mean: Vector) -> Products:
    """Stand in for X - 1 mean^T, which would be dense: (X - 1 mean^T) B = X B - 1 (mean^T B)."""

    def times(B: Matrix) -> Matrix:
        product = matmul(X, B)
        product -= mean @ B
        return product

    def transpose_times(Y: Matrix) -> Matrix:
        column_means = np.full(len(Y), 1 / len(Y)) @ Y
        return matmul(X.T, Y - column_means)  # centring Y's columns does the same for X's

    return Products(X.shape, times, transpose_times)


class PCA(LSI):
    """X = mean + W H, approximately, with orthonormal rows in H. Sparse data stays sparse.

    >>> import topiclab as tl
    >>> tl.PCA(1).fit([[1, 1], [4, 5], [7, 9]]).components_.round(6)
    array([[0.6, 0.8]])

    Attributes:
        mean_: The mean row.
        explained_variance_: The variance of the data along each component.
        energy_ratio_: Each component's share of the total variance.
    """

    def inverse_transform(self, W: Matrix) -> Matrix:
        """Return the rows that W stands for, mean + W H."""
        return super().inverse_transform(W) + self.mean_

    def _fit(self, X: Counts) -> None:
        D = X.shape[0]
        self.mean_ = X.sum(axis=0) / D
        if isinstance(X, np.ndarray):
            super()._fit(X - self.mean_)
        else:
            energy = squared_lengths(X).sum() - D * self.mean_ @ self.mean_
            self._decompose(centred(X, self.mean_), energy)
        self.explained_variance_ = self.singular_values_**2 / max(D - 1, 1)

    def _transform(self, X: Counts) -> Matrix:
        return super()._transform(X) - self.components_ @ self.mean_
