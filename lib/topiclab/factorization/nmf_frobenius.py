"""NMF under the squared loss F(W, H) = |X - W H|^2 (lecture 4).

Both updates of W see the data only through X H^T and H H^T. Transposing everything updates H.
"""

from collections.abc import Callable

import numpy as np

from topiclab.core.arrays import FLOOR, Counts, Matrix, Vector, squared_lengths, transposed
from topiclab.core.compiling import kernel
from topiclab.core.fitting import Steps, after, settle_rows
from topiclab.core.kernels import matmul
from topiclab.core.threads import even_runs, in_threads, n_blocks
from topiclab.factorization.randomized_svd import power_steps, svd_within

BLOCK = 128  # rows that are updated together


def multiplicative_update(W: Matrix, XHt: Matrix, HHt: Matrix) -> Matrix:
    """Return W * (X H^T) / (W H H^T): Lee and Seung (2001)."""
    return np.maximum(W * XHt / (W @ HHt), FLOOR)


def coordinate_update(W: Matrix, XHt: Matrix, HHt: Matrix, stride: float = 1.6) -> Matrix:
    """Move each entry of W in turn towards its best value: HALS, Cichocki and Phan (2009).

        W_dk <- max(0, W_dk + stride (X H^T - W H H^T)_dk / (H H^T)_kk)

    A stride of 1 lands on that value. Any stride below 2 lowers F, and overshooting about halves
    the number of iterations.
    """
    reach = stride / np.where(HHt.diagonal() > 0, HHt.diagonal(), np.inf)
    W, XHt, HHt = (np.ascontiguousarray(A, np.float64) for A in (W, XHt, HHt))
    new, runs = np.empty_like(W), even_runs(len(W), n_blocks(len(W) * HHt.size))
    in_threads(lambda rows: _descend(W[rows], XHt[rows], HHt, reach, new[rows]), runs)
    return new


@kernel
def _descend(W: Matrix, XHt: Matrix, HHt: Matrix, reach: Vector, new: Matrix) -> None:
    D, K = W.shape
    for first in range(0, D, BLOCK):
        # Rows are independent, so a block of them takes each step together, a column at a time.
        rows = slice(first, first + BLOCK)
        columns, targets = W[rows].T.copy(), XHt[rows].T.copy()
        for k in range(K):
            fitted = HHt[k] @ columns
            for d in range(len(fitted)):
                columns[k, d] = max(0.0, columns[k, d] + reach[k] * (targets[k, d] - fitted[d]))
        for d in range(columns.shape[1]):
            for k in range(K):
                new[first + d, k] = columns[k, d]


def alternating_steps(
    X: Counts | Matrix, W: Matrix, H: Matrix, update: Callable[[Matrix, Matrix, Matrix], Matrix]
) -> Steps[tuple[Matrix, Matrix]]:
    """Update W, then H. Yields (W, H) and F = |X|^2 - 2 <X^T W, H^T> + <W^T W, H H^T>."""
    energy, Xt = squared_lengths(X).sum(), transposed(X)
    W, Ht = np.ascontiguousarray(W), np.ascontiguousarray(H.T)
    HHt = Ht.T @ Ht
    while True:
        W = update(W, matmul(X, Ht), HHt)
        XtW, WtW = matmul(Xt, W), W.T @ W
        Ht = update(Ht, XtW, WtW)
        HHt = Ht.T @ Ht
        yield (W, Ht.T), max(energy - 2 * np.vdot(XtW, Ht) + np.vdot(WtW, HHt), 0)


def best_weights(X: Counts | Matrix, H: Matrix) -> Matrix:
    """Return the W that minimizes F with H fixed."""
    XHt, HHt = matmul(X, H.T), H @ H.T
    start = np.zeros_like(XHt)
    return settle_rows(lambda XHt, W: coordinate_update(W, XHt, HHt, 1), XHt, start, 1000, 1e-6)


def random_start(X: Counts | Matrix, K: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    """Return random positive factors whose product has the mean of X."""
    top = 2 * np.sqrt(X.sum() / (X.shape[0] * X.shape[1] * K))
    return rng.uniform(0, top, (X.shape[0], K)), rng.uniform(0, top, (K, X.shape[1]))


def svd_start(X: Counts | Matrix, K: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    """Keep the positive or the negative parts of each singular pair, whichever carry more.

    This is NNDSVD (Boutsidis and Gallopoulos 2008), with a little noise in place of its zeros.
    """
    (Y, _), _ = after(2, power_steps(X, K, 6, rng))
    U, s, Qt = svd_within(X, Y, K)
    positive, negative = (
        squared_lengths(np.maximum(sign * U.T, 0)) * squared_lengths(np.maximum(sign * Qt, 0))
        for sign in (1, -1)
    )
    scale = np.where(positive >= negative - 1e-9, 1, -1) * np.sqrt(s)

    W, H = (0.01 * factor for factor in random_start(X, K, rng))
    W[:, : len(s)] += np.maximum(U * scale, 0)
    H[: len(s)] += np.maximum(Qt * scale[:, None], 0)
    return W, H
