"""Kernel PCA: PCA in a feature space that is known only by its dot products (lecture 15).

Schölkopf, Smola and Müller (1998).
"""

import numpy as np
import psutil
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.utils import gen_batches

from topiclab.core.arrays import (
    Counts,
    Matrix,
    Vector,
    dense,
    squared_lengths,
    transposed,
    unit_rows,
)
from topiclab.core.base import Model
from topiclab.core.kernels import matmul, symmetric_times
from topiclab.core.validation import check_at_most, check_choice, check_integer, check_number
from topiclab.factorization.randomized_svd import signs_of_largest

BLOCK = 128  # rows of the Gram matrix that are worked on at a time


def kernel_values(
    A: Counts | Matrix, B: Counts | Matrix, kernel: str, gamma: float, degree: int
) -> Matrix:
    """Return the kernel between each of the few rows of A and each row of B."""
    if kernel == "cosine":
        A, B = unit_rows(A), unit_rows(B)
    dots = matmul(B, dense(transposed(A))).T
    if kernel == "rbf":
        dots -= squared_lengths(A)[:, None] / 2
        dots -= squared_lengths(B) / 2
        dots *= 2 * gamma  # now -gamma |a - b|^2
        return np.exp(dots, out=dots)
    return (1 + gamma * dots) ** degree if kernel == "polynomial" else dots


def centre_gram(G: Matrix, training_means: Vector) -> Matrix:
    """Turn G, in place, into the dot products of features less the training features' mean."""
    G -= training_means
    G -= G.mean(axis=1, keepdims=True)
    return G


def leading_eigenvectors(G: Matrix, K: int) -> tuple[Vector, Matrix]:
    """Return the K largest eigenvalues of a symmetric matrix, and their vectors as columns."""
    D = len(G)
    if max(500, 10 * K) >= D or not G.any():
        values, vectors = eigh(G, subset_by_index=(D - K, D - 1))
    else:
        on_all_cores = LinearOperator(G.shape, lambda v: symmetric_times(G, v), dtype=float)
        values, vectors = eigsh(on_all_cores, K, which="LA", tol=1e-6, v0=np.cos(np.arange(D)))
    return values[::-1], (vectors * signs_of_largest(vectors.T))[:, ::-1]


class KernelPCA(Model):
    """Nonlinear PCA. It keeps the training rows, and needs 8 D^2 bytes to fit.

    Its components lie in the feature space, so it has no `components_` and no top words.

    >>> import topiclab as tl
    >>> tl.KernelPCA(1, kernel="linear").fit([[0, 0], [3, 4]]).eigenvalues_.round(6)
    array([12.5])

    Args:
        n_components: K.
        kernel: "rbf" is exp(-gamma |x - y|^2), "polynomial" is (1 + gamma x.y)^degree, "linear"
            is x.y and gives PCA, and "cosine" is the same on rows of length 1.
        gamma: By default, 1 over the mean squared distance between training rows.

    Attributes:
        eigenvalues_: Those of the centred Gram matrix.
        coefficients_: D x K. A point's centred kernel values, times these, are its coordinates.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 2,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree

    def _fit(self, X: Counts) -> None:
        check_choice("kernel", self.kernel, ["rbf", "polynomial", "linear", "cosine"])
        check_integer("degree", self.degree)
        check_at_most(self.n_components, X.shape, "rows")
        D, free = X.shape[0], psutil.virtual_memory().available
        if 0.75 * free < 8 * D**2:
            raise MemoryError(
                f"The Gram matrix of {D:,} rows takes {8 * D**2 / 1e9:,.1f} GB, and "
                f"{free / 1e9:.1f} GB are free. Fit a sample of the rows, then transform them all."
            )
        spread = 2 * (squared_lengths(X).mean() - ((X.sum(axis=0) / D) ** 2).sum())
        self.gamma_ = (1 / spread if spread > 1e-12 else 1.0) if self.gamma is None else self.gamma
        check_number("gamma", self.gamma_)
        self.training_rows_ = X.copy()

        G = np.empty((D, D))
        for block in gen_batches(D, BLOCK):  # G is symmetric, so half of it is enough
            G[block, : block.stop] = self._kernel(X[block], X[: block.stop])
            G[: block.start, block] = G[block, : block.start].T
        self.gram_means_ = G.mean(axis=0)
        values, vectors = leading_eigenvectors(centre_gram(G, self.gram_means_), self.n_components)
        self.eigenvalues_ = np.where(values > 1e-12 * abs(values[0]), values, 0)
        self.coefficients_ = vectors / np.sqrt(np.where(self.eigenvalues_ > 0, values, np.inf))

    def _transform(self, X: Counts) -> Matrix:
        blocks = (
            self._kernel(X[block], self.training_rows_) for block in gen_batches(X.shape[0], BLOCK)
        )
        return np.vstack([centre_gram(G, self.gram_means_) @ self.coefficients_ for G in blocks])

    def _kernel(self, A: Counts, B: Counts) -> Matrix:
        return kernel_values(A, B, self.kernel, self.gamma_, self.degree)

    @property
    def _n_features_out(self) -> int:
        return len(self.eigenvalues_)
