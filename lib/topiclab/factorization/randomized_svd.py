"""The leading singular vectors of a large matrix, from products with it alone (lecture 3).

Halko, Martinsson and Tropp (2011), "Finding structure with randomness", algorithm 4.4.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.fitting import Steps
from topiclab.core.kernels import matmul


def power_steps(
    X: Counts | Matrix | LinearOperator, K: int, extra: int, rng: np.random.Generator
) -> Steps[tuple[Matrix, Matrix]]:
    """Turn K + extra random directions towards the leading left singular vectors of X.

        Y <- an orthonormal basis of X X^T Y

    Yields Y and B = Y^T X, so that X is close to Y B, and the energy of the best K directions
    of B, which rises to s_1^2 + ... + s_K^2.
    """
    B = rng.uniform(-1, 1, (X.shape[1], min(K + extra, *X.shape))).T
    while True:
        Y = orthonormalize(matmul(X, B.T))
        B = matmul(X.T, Y).T
        yield (Y, B), np.linalg.eigvalsh(B @ B.T)[-K:].sum()


def svd_of_sketch(Y: Matrix, B: Matrix, K: int) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s and Q^T, the rank-K SVD of Y B, by way of a small square matrix."""
    basis = orthonormalize(orthonormalize(B.T))  # the second pass removes the first's rounding
    U, s, Qt = np.linalg.svd(B @ basis)
    U, Qt = Y @ U[:, :K], (basis @ Qt[:K].T).T
    signs = signs_of_largest(Qt)
    return U * signs, s[:K], Qt * signs[:, None]


def signs_of_largest(A: Matrix) -> Vector:
    """Return the sign of each row's largest entry: dividing by it fixes a vector's direction."""
    peaks = np.abs(A).astype(np.float32).argmax(axis=1)  # single precision: rounding is a tie
    return np.where(A[np.arange(len(A)), peaks] < 0, -1.0, 1.0)


def orthonormalize(Y: Matrix) -> Matrix:
    """Return an orthonormal basis of Y's columns: Y L^-T, where L L^T = Y^T Y.

    That is several times faster than a QR decomposition, but needs clearly independent columns.
    """
    gram = Y.T @ Y
    lengths = np.sqrt(gram.diagonal())
    if lengths.all() and np.linalg.eigvalsh(gram / np.outer(lengths, lengths))[0] > 1e-7:
        return Y @ np.linalg.inv(np.linalg.cholesky(gram)).T
    return np.linalg.qr(Y).Q
