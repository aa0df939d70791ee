"""Greedy forward selection of words (lecture 16).

Let E be what the chosen columns leave unexplained of X, and G = E^T E. Choosing word w lowers
|E|^2 by f_w / g_w, where f_w = |G_w|^2 and g_w = G_ww, and turns G into G - v v^T, where
v = G_w / sqrt(g_w). So f and g can be updated without ever forming E or G.

Farahat, Ghodsi and Kamel (2011), "An efficient greedy method for unsupervised feature selection".
"""

import numpy as np
from sklearn.utils import gen_batches

from topiclab.core.arrays import Counts, Matrix, Vector, largest, squared_lengths, transposed
from topiclab.reduction.column_selection import ColumnSelection


def greedy_columns(X: Counts | Matrix, K: int) -> tuple[Vector, Vector]:
    """Return K columns in the order chosen, and how much each lowered the squared error."""
    V = X.shape[1]
    Xt = transposed(X)
    f = np.concatenate([squared_lengths(Xt[words] @ X) for words in gen_batches(V, 512)])
    g = squared_lengths(Xt)
    explained = 1e-9 * g  # below this, what is left of a column is rounding
    removed, columns = np.zeros((K, V)), np.zeros(K, dtype=int)

    def gram_times(u: Vector) -> Vector:
        return Xt @ (X @ u) - removed @ u @ removed

    for k in range(K):
        (open_words,) = np.nonzero(g > explained)
        if len(open_words) == 0:
            raise ValueError(f"{k} columns rebuild X exactly, so n_components={K} is too many.")
        gains = f[open_words] / g[open_words]
        w = columns[k] = open_words[largest(gains / np.abs(gains).max(), 1)[0]]
        v = gram_times(np.eye(1, V, w)[0]) / np.sqrt(g[w])
        f += v * (v @ v * v - 2 * gram_times(v))
        g = g - v**2
        removed[k] = v
    return columns, squared_lengths(removed)


class GreedySelection(ColumnSelection):
    """Adds, K times, the word that does most to rebuild all the others.

    >>> import topiclab as tl
    >>> tl.GreedySelection(2).fit(tl.datasets.toy()).words_.tolist()
    ['tax', 'sea']

    Attributes:
        words_, columns_, error_: See `ColumnSelection`.
        gains_: The fall in squared error that each word brought.
    """

    def __init__(self, n_components: int = 10) -> None:
        self.n_components = n_components

    def _choose(self, X: Counts) -> Vector:
        columns, self.gains_ = greedy_columns(X, self.n_components)
        return columns
