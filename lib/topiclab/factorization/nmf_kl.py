"""NMF under the generalized KL divergence, by Lee and Seung's (2001) updates (lecture 4).

    F(W, H) = sum_dw [ X log(X / WH) - X + WH ]

Only the first term needs WH entry by entry, and only where X is nonzero.
"""

import numpy as np

from topiclab.core.arrays import FLOOR, Counts, Matrix, row_sums
from topiclab.core.fitting import Steps, settle_rows
from topiclab.core.kernels import count_ratio, matmul


def update_left(R: Counts, W: Matrix, H: Matrix) -> Matrix:
    """Return W * (R H^T) / (1 H^T), where R = X / (W H). Transposing everything updates H."""
    new = matmul(R, H.T)
    new *= W
    new /= row_sums(H)
    return np.maximum(new, FLOOR, out=new)


def divergence(X: Counts, R: Counts, W: Matrix, H: Matrix) -> float:
    """Return F(W, H), given R = X / (W H)."""
    return X.data @ np.log(R.data) - X.data.sum() + row_sums(W.T) @ row_sums(H)


def multiplicative_steps(X: Counts, W: Matrix, H: Matrix) -> Steps[tuple[Matrix, Matrix]]:
    """Update W, then H, for ever. Yields (W, H) and F(W, H)."""
    R = count_ratio(X, W, H)
    while True:
        W = update_left(R, W, H)
        H = update_left(count_ratio(X, W, H).T, H.T, W.T).T
        R = count_ratio(X, W, H)
        yield (W, H), divergence(X, R, W, H)


def even_weights(X: Counts, H: Matrix) -> Matrix:
    """Return the W that spreads each row's total evenly over the components."""
    return np.maximum(np.outer(X.sum(axis=1), 1 / H.sum(axis=1)) / len(H), FLOOR)


def best_weights(X: Counts, H: Matrix) -> Matrix:
    """Return the W that minimizes F with H fixed."""
    W = settle_rows(lambda X, W: update_left(count_ratio(X, W, H), W, H), X, even_weights(X, H))
    return np.where(W > FLOOR, W, 0)
