"""The sparse products that every model spends its time in.

Each output entry is summed by one thread in a fixed order, so no result depends on the number
of threads. Dense factors are read a whole row of K numbers at a time: a K x V matrix is
cheapest to pass in column-major order, which is how `matmul(...).T` leaves it.
"""

import numba
import numpy as np
from scipy import sparse

from topiclab.core.arrays import Counts, Matrix, Vector, with_values

# Sums may be reordered, which lets the compiler use vector instructions; NaN and inf still work.
kernel = numba.njit(
    cache=True, parallel=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
)


def product_at_nonzeros(X: Counts, W: Matrix, H: Matrix) -> Vector:
    """Return the entries of W H where X is nonzero, in the order of X.data. Costs O(nnz(X) K)."""
    out = np.empty(X.nnz)
    W, Ht = (np.ascontiguousarray(A, dtype=np.float64) for A in (W, H.T))
    _product_at_nonzeros(*_structure(X), _row_shares(X), W, Ht, out)
    return out


def count_ratio(X: Counts, W: Matrix, H: Matrix) -> Counts:
    """Return R = X / (W H): each count over what the model predicts for it."""
    predicted = product_at_nonzeros(X, W, H)
    return with_values(X, np.divide(X.data, predicted, out=predicted))


def matmul(A: Counts | Matrix, B: Matrix) -> Matrix:
    """Return A @ B for a dense B, on all cores. A is a CSR matrix, its transpose, or dense."""
    B = np.ascontiguousarray(B, dtype=np.float64)
    if not sparse.issparse(A):
        large = isinstance(A, np.ndarray) and len(A) * B.size > 2e6
        return (
            _dense_times_dense(A, B) if large and A.flags.carray and A.dtype == B.dtype else A @ B
        )
    X: Counts = A
    K = B.shape[1]
    if X.format == "csr" and 4 < K < 32 and K % 4 and X.nnz > 10 * sum(X.shape):
        # A short row that fills whole vector registers is added up over twice as fast.
        return matmul(X, padded(B, 4))[:, :K].copy()
    out = np.zeros((X.shape[0], K))
    values = X.data.astype(np.float64, copy=False)
    if X.format == "csr":
        _rows_times_dense(*_structure(X), values, _row_shares(X), B, out)
    else:
        _columns_times_dense(*_structure(X), values, _index_shares(X), B, out)
    return out


def padded(A: Matrix, multiple: int, dtype: type = np.float64) -> Matrix:
    """Return A with zeros added to its rows, up to a length that is a multiple of `multiple`."""
    K = A.shape[-1]
    longer = np.zeros((*A.shape[:-1], K + -K % multiple), dtype)
    longer[..., :K] = A
    return longer


def symmetric_times(G: Matrix, v: Vector) -> Vector:
    """Return G v for a symmetric G, reading only its lower half: the reading is the cost."""
    return _lower_half_times(G, np.ascontiguousarray(v)).sum(axis=0)


def _structure(X: Counts) -> tuple[Vector, Vector]:
    # One pair of types means one compilation, and unsigned indices need no wrap-around test.
    return X.indptr.astype(np.uint64), X.indices.astype(np.int32, copy=False).view(np.uint32)


def _row_shares(X: Counts) -> Vector:
    """Cut the rows into one run per thread, with about equal numbers of nonzeros."""
    cuts = np.searchsorted(X.indptr, np.linspace(0, X.nnz, numba.get_num_threads() + 1))
    return cuts.astype(np.uint64)


def _index_shares(X: Counts) -> Vector:
    """Cut the range of X.indices into one run per thread, judging the load from a sample."""
    sample = np.sort(np.append(X.indices[:: 1 + X.nnz // 1000], 0))
    n = numba.get_num_threads()
    return np.r_[0, sample[np.arange(1, n) * len(sample) // n], X.shape[0]].astype(np.uint32)


@kernel
def _product_at_nonzeros(
    indptr: Vector, indices: Vector, shares: Vector, W: Matrix, Ht: Matrix, out: Vector
) -> None:
    for share in numba.prange(len(shares) - 1):
        for d in range(shares[share], shares[share + 1]):
            for i in range(indptr[d], indptr[d + 1]):
                w, total = indices[i], 0.0
                for k in range(W.shape[1]):
                    total += W[d, k] * Ht[w, k]
                out[i] = total


@kernel
def _rows_times_dense(
    indptr: Vector, indices: Vector, values: Vector, shares: Vector, B: Matrix, out: Matrix
) -> None:
    for share in numba.prange(len(shares) - 1):
        for d in range(shares[share], shares[share + 1]):
            for i in range(indptr[d], indptr[d + 1]):
                w, x = indices[i], values[i]
                for k in range(B.shape[1]):
                    out[d, k] += x * B[w, k]


@kernel
def _columns_times_dense(
    indptr: Vector, indices: Vector, values: Vector, shares: Vector, B: Matrix, out: Matrix
) -> None:
    # Each thread reads every document but writes only its own words, so none needs a lock.
    for share in numba.prange(len(shares) - 1):
        first, last = shares[share], shares[share + 1]
        for d in range(len(indptr) - 1):
            for i in range(indptr[d], indptr[d + 1]):
                w, x = indices[i], values[i]
                if first <= w < last:
                    for k in range(B.shape[1]):
                        out[w, k] += x * B[d, k]


@kernel
def _dense_times_dense(A: Matrix, B: Matrix) -> Matrix:
    out = np.empty((len(A), B.shape[1]))
    for share in numba.prange(8):  # a fixed number: BLAS rounds differently at a block's edge
        first, last = share * len(A) // 8, (share + 1) * len(A) // 8
        np.dot(A[first:last], B, out[first:last])
    return out


@kernel
def _lower_half_times(G: Matrix, v: Vector) -> Matrix:
    parts = np.empty((8, len(v)))
    for share in numba.prange(8):
        part = parts[share]
        for d in range(len(v)):
            part[d] = 0
        for d in range(share, len(v), 8):
            total = G[d, d] * v[d]
            for e in range(d):
                total += G[d, e] * v[e]
                part[e] += G[d, e] * v[d]
            part[d] += total
    return parts
