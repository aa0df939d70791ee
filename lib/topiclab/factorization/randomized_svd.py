"""The leading singular vectors of a large matrix, from products with it alone (lecture 3).

Halko, Martinsson and Tropp (2011), "Finding structure with randomness", with the shifts of
Feng, Yu, Xie and Tang (2024), "dashSVD".
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, transposed
from topiclab.core.fitting import Steps
from topiclab.core.kernels import matmul


@dataclass
class Products:
    """A matrix that is known only by what it, and its transpose, do to other matrices."""

    shape: tuple[int, int]
    times: Callable[[Matrix], Matrix]
    transpose_times: Callable[[Matrix], Matrix]

    def __matmul__(self, B: Matrix) -> Matrix:
        return self.times(B)

    @property
    def T(self) -> Products:
        return Products(self.shape[::-1], self.transpose_times, self.times)


def power_steps(
    X: Counts | Matrix | Products, K: int, extra: int, rng: np.random.Generator
) -> Steps[tuple[Matrix, Vector]]:
    """Turn K + extra random directions towards the leading left singular vectors of X.

        Y <- an orthonormal basis of (X X^T - shift I) Y

    The shift centres the unwanted eigenvalues on zero, so that they fade sooner. Yields Y with
    estimates of the s_k^2, largest first, and the sum of K of them, which rises to the true sum.
    """
    noise = rng.uniform(-1, 1, (X.shape[1], min(K + extra, *X.shape)))
    Y, shift = tall_svd(matmul(X, noise))[0], 0.0
    Xt = X.T if isinstance(X, Products) else transposed(X)
    while True:
        Z = matmul(X, matmul(Xt, Y))
        Z -= shift * Y
        Y, stretch, _ = tall_svd(Z)
        energies = stretch + shift
        shift = energies[-1] / 2
        yield (Y, energies), energies[:K].sum()


def svd_within(X: Counts | Matrix, Y: Matrix, K: int) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s and Q^T, the rank-K SVD of Y Y^T X, the part of X that lies in the basis Y."""
    Q, s, rotation = tall_svd(matmul(X.T, Y))
    Qt = Q[:, :K].T
    signs = signs_of_largest(Qt)
    return matmul(Y, rotation[:K].T * signs), s[:K], Qt * signs[:, None]


def signs_of_largest(A: Matrix) -> Vector:
    """Return the sign of each row's largest entry: dividing by it fixes a vector's direction."""
    peaks = np.abs(A).astype(np.float32).argmax(axis=1)  # single precision: rounding is a tie
    return np.where(A[np.arange(len(A)), peaks] < 0, -1.0, 1.0)


def tall_svd(Z: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """Return the SVD of a matrix with few columns, from the eigenvectors of the small Z^T Z.

    That is many times faster than the general method, but needs clearly independent columns.
    """
    values, vectors = np.linalg.eigh(Z.T @ Z)
    if values[0] <= 1e-7 * values[-1]:
        return np.linalg.svd(Z, full_matrices=False)
    s, vectors = np.sqrt(values[::-1]), vectors[:, ::-1]
    return matmul(Z, vectors / s), s, vectors.T
