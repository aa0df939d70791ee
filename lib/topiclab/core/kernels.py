"""The sparse products that every model spends its time in.

Each output entry is summed by one thread in a fixed order, so no result depends on the number
of threads. Dense factors are read a whole row of K numbers at a time: a K x V matrix is
cheapest to pass in column-major order, which is how `matmul(...).T` leaves it.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Counts, Matrix, Vector, with_values
from topiclab.core.compiling import kernel
from topiclab.core.threads import even_runs, in_threads, n_blocks, n_threads

# BLAS does a multiplication about this many times as fast as our sparse loops.
DENSE_SPEEDUP = 3


def product_at_nonzeros(X: Counts, W: Matrix, H: Matrix) -> Vector:
    """Return the entries of W H where X is nonzero, in the order of X.data. Costs O(nnz(X) K)."""
    out = np.empty(X.nnz)
    W, Ht = (np.ascontiguousarray(A, dtype=np.float64) for A in (W, H.T))
    arrays = *_structure(X), W, Ht, out
    in_threads(lambda rows: _product_at_nonzeros(*rows, *arrays), _row_runs(X, W.shape[1]))
    return out


def count_ratio(X: Counts, W: Matrix, H: Matrix) -> Counts:
    """Return R = X / (W H): each count over what the model predicts for it."""
    predicted = product_at_nonzeros(X, W, H)
    return with_values(X, np.divide(X.data, predicted, out=predicted))


def matmul(A: Counts | Matrix, B: Matrix) -> Matrix:
    """Return A @ B for a dense B, on all cores. A is a CSR matrix, its transpose, or dense."""
    B = np.ascontiguousarray(B, dtype=np.float64)
    if isinstance(A, np.ndarray):
        return _dense_product(A, B)
    if not sparse.issparse(A):
        return A @ B
    X: Counts = A
    K = B.shape[1]
    out = np.zeros((X.shape[0], K))
    arrays = *_structure(X), X.data.astype(np.float64, copy=False), B, out
    if X.format == "csr":
        in_threads(lambda rows: _rows_times_dense(*rows, *arrays), _row_runs(X, K))
    else:
        in_threads(lambda words: _columns_times_dense(*words, *arrays), _index_runs(X, K))
    return out


def symmetric_times(G: Matrix, v: Vector) -> Vector:
    """Return G v for a symmetric G, reading only its lower half: the reading is the cost."""
    v, n = np.ascontiguousarray(v), n_blocks(G.size)
    return np.sum(in_threads(lambda first: _lower_half_times(first, n, G, v), range(n)), axis=0)


def _dense_product(A: Matrix, B: Matrix) -> Matrix:
    # BLAS rounds differently at a block's edge, so the blocks depend on the sizes alone.
    n = n_blocks(len(A) * B.size // DENSE_SPEEDUP)
    if n == 1 or not A.flags.c_contiguous:
        return A @ B
    out = np.empty((len(A), B.shape[1]))
    in_threads(lambda rows: np.matmul(A[rows], B, out[rows]), even_runs(len(A), n))
    return out


def _structure(X: Counts) -> tuple[Vector, Vector]:
    # One pair of types means one compilation, and unsigned indices need no wrap-around test.
    return X.indptr.astype(np.uint64), X.indices.astype(np.int32, copy=False).view(np.uint32)


def _row_runs(X: Counts, K: int) -> list[tuple[int, int]]:
    """Cut the rows into at most one run per thread, with about equal numbers of nonzeros."""
    n = n_blocks(X.nnz * K, n_threads())
    cuts = X.indptr.searchsorted(np.arange(1, n, dtype=X.indptr.dtype) * (X.nnz // n)).tolist()
    return list(pairwise([0, *cuts, X.shape[0]]))


def _index_runs(X: Counts, K: int) -> list[tuple[int, int]]:
    """Cut the range of X.indices in the same way, judging the load from a sample."""
    n = n_blocks(X.nnz * K, n_threads())
    sample = np.sort(X.indices[:: 1 + X.nnz // 1000])
    cuts = [int(sample[len(sample) * i // n]) for i in range(1, n)]
    return list(pairwise([0, *cuts, X.shape[0]]))


@kernel
def _product_at_nonzeros(
    first: int, last: int, indptr: Vector, indices: Vector, W: Matrix, Ht: Matrix, out: Vector
) -> None:
    for d in range(first, last):
        for i in range(indptr[d], indptr[d + 1]):
            w, total = indices[i], 0.0
            for k in range(W.shape[1]):
                total += W[d, k] * Ht[w, k]
            out[i] = total


@kernel
def _rows_times_dense(
    first: int, last: int, indptr: Vector, indices: Vector, values: Vector, B: Matrix, out: Matrix
) -> None:
    for d in range(first, last):
        start, stop = np.int64(indptr[d]), np.int64(indptr[d + 1])
        rest = stop - (stop - start) % 4
        for i in range(start, rest, 4):  # four nonzeros at a time, as each sum waits for the last
            for k in range(B.shape[1]):
                total = 0.0
                for j in range(4):
                    total += values[i + j] * B[indices[i + j], k]
                out[d, k] += total
        for i in range(rest, stop):
            for k in range(B.shape[1]):
                out[d, k] += values[i] * B[indices[i], k]


@kernel
def _columns_times_dense(
    first: int, last: int, indptr: Vector, indices: Vector, values: Vector, B: Matrix, out: Matrix
) -> None:
    # Each thread reads every document but writes only its own words, so none needs a lock.
    for d in range(len(indptr) - 1):
        for i in range(indptr[d], indptr[d + 1]):
            w, x = indices[i], values[i]
            if first <= w < last:
                for k in range(B.shape[1]):
                    out[w, k] += x * B[d, k]


@kernel
def _lower_half_times(first: int, step: int, G: Matrix, v: Vector) -> Vector:
    part = np.zeros(len(v))
    for d in range(first, len(v), step):  # rows grow longer, so a thread takes some of each length
        total = G[d, d] * v[d]
        for e in range(d):
            total += G[d, e] * v[e]
            part[e] += G[d, e] * v[d]
        part[d] += total
    return part
