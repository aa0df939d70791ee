"""Co-clustering: group documents and words at once, so that X falls into even blocks (lecture 8).

With document d in cluster r(d) and word w in cluster c(w), the model is

    X_dw = a_d M[r(d), c(w)] b_w

approximately, under the generalized KL divergence. If a = b = 1, M holds the block means. If a
and b are the row and column totals, this is Dhillon, Mallela and Modha's (2003) model.
"""

from dataclasses import dataclass

import numpy as np

from topiclab.core.arrays import FLOOR, Counts, Matrix, Seed, Vector, normalize_rows, sum_rows_by
from topiclab.core.fitting import IterativeModel, Steps
from topiclab.core.kernels import count_ratio, matmul
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import check_integer, tidy_sparse
from topiclab.factorization.nmf_kl import divergence
from topiclab.factorization.start import cluster_documents


def block_means(
    X: Counts, rows: Vector, columns: Vector, a: Vector, b: Vector, shape: tuple[int, int]
) -> Matrix:
    """Return the best M: each block's sum of X_dw over its sum of a_d b_w."""
    totals = sum_rows_by(sum_rows_by(X, rows, shape[0]).T, columns, shape[1]).T
    sizes = np.outer(np.bincount(rows, a, shape[0]), np.bincount(columns, b, shape[1]))
    return np.maximum(totals / np.where(sizes > 0, sizes, 1), FLOOR)


def best_clusters(X: Counts, a: Vector, rates: Matrix, b: Vector) -> Vector:
    """For each row, return the k that maximizes sum_w (X_dw log rates_kw - a_d rates_kw b_w)."""
    return (matmul(X, np.log(rates.T)) - np.outer(a, rates @ b)).argmax(axis=1)


def coclustering_steps(
    X: Counts, rows: Vector, columns: Vector, a: Vector, b: Vector, shape: tuple[int, int]
) -> Steps[tuple[Vector, Vector, Matrix]]:
    """Move the documents, then the words. Yields (rows, columns, M) and the divergence."""
    M = block_means(X, rows, columns, a, b, shape)
    while True:
        rows = best_clusters(X, a, M[:, columns], b)
        M = block_means(X, rows, columns, a, b, shape)
        columns = best_clusters(X.T, b, M[rows].T, a)
        M = block_means(X, rows, columns, a, b, shape)
        W, H = a[:, None] * np.eye(len(M))[rows], M[:, columns] * b
        yield (rows, columns, M), divergence(X, count_ratio(X, W, H), W, H)


def row_weights(X: Counts, weighted: bool) -> Vector:
    """Return a: each row's total, or 1. For the transpose of X it is b."""
    return np.maximum(X.sum(axis=1), FLOOR) if weighted else np.ones(X.shape[0])


@dataclass(frozen=True, eq=False)
class BestBlock:
    """The rule that puts a document in its best cluster. An empty one gets the clusters' sizes."""

    M: Matrix
    columns: Vector
    b: Vector
    weighted: bool

    def __call__(self, X: Counts, beta: Matrix, sizes: Vector) -> Matrix:
        best = best_clusters(X, row_weights(X, self.weighted), self.M[:, self.columns], self.b)
        membership = np.eye(len(self.M))[best]
        membership[X.sum(axis=1) == 0] = sizes
        return membership


class CoClustering(TopicModel, IterativeModel):
    """Puts each document in one cluster and each word in one cluster.

    `components_` holds each document cluster's distribution over words, and `transform` marks a
    document's cluster with a 1. An empty document gets the clusters' shares.

    >>> import topiclab as tl
    >>> model = tl.CoClustering(2, random_state=0).fit(tl.datasets.toy())
    >>> ship, sea, bank, tax, loan = model.column_labels_.tolist()
    >>> ship == sea != tax == loan
    True

    Args:
        n_components: The number of document clusters.
        n_word_clusters: The number of word clusters; by default the same.
        weighted: Allow for each document's length and each word's frequency. False gives plain
            block means, which on real text mostly sort the words by frequency.

    Attributes:
        row_labels_, column_labels_: The cluster of each training document, and of each word,
            before any merging.
        block_means_: M, document clusters x word clusters.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        n_word_clusters: int | None = None,
        weighted: bool = True,
        max_iter: int = 200,
        tol: float = 1e-6,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_word_clusters = n_word_clusters
        self.weighted = weighted
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    @property
    def column_labels_(self) -> Vector:
        return self.topics_.rule.columns

    @property
    def block_means_(self) -> Matrix:
        return self.topics_.rule.M

    def _fit(self, X: Counts) -> None:
        K = self.n_components
        L = K if self.n_word_clusters is None else self.n_word_clusters
        check_integer("n_word_clusters", L)
        rng = np.random.default_rng(self.random_state)
        rows = cluster_documents(X, K, rng)
        if L == K:  # each word joins the documents that use it most readily
            columns = normalize_rows(sum_rows_by(X, rows, K)).argmax(axis=0)
        else:
            columns = cluster_documents(tidy_sparse(X.T), L, rng)

        a, b = row_weights(X, self.weighted), row_weights(X.T, self.weighted)
        rows, columns, M = self._iterate(coclustering_steps(X, rows, columns, a, b, (K, L)))
        self.row_labels_, sizes = rows, np.bincount(rows, minlength=K)
        beta = normalize_rows(M[:, columns] * b)
        self._found(beta, sizes, BestBlock(M, columns, b, self.weighted))
