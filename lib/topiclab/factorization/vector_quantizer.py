"""Vector quantization: each document is replaced by the nearest of K prototypes (lecture 2)."""

from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, dense, squared_lengths
from topiclab.core.base import Factorization
from topiclab.core.fitting import IterativeModel, after
from topiclab.core.validation import check_at_most
from topiclab.factorization.kmeans import (
    Clusters,
    cluster_means,
    fill_empty_clusters,
    gather,
    kmeans_plus_plus,
    lloyd_steps,
    nearest,
)
from topiclab.factorization.randomized_svd import power_steps


def first_prototypes(X: Counts | Matrix, K: int, rng: np.random.Generator) -> Matrix:
    """Start by k-means++. With many columns, do so in a sketch of X, and cluster a sample there.

    Two sparse documents share so few words that all distances between them look alike. Along
    the leading singular vectors they do not, and each distance costs less.
    """
    if min(X.shape) < 5 * K + 20:
        return kmeans_plus_plus(X, K, rng)
    (Y, energies), _ = after(2, power_steps(X, K, 2, rng))
    points = Y * np.sqrt(energies)
    sample = points[rng.permutation(len(points))[: max(4000, 60 * K)]]
    clusters, _ = after(6, lloyd_steps(sample, kmeans_plus_plus(sample, K, rng)))
    return cluster_means(X, fill_empty_clusters(*nearest(points, clusters.H), K), K)


def use_every_prototype(X: Counts | Matrix, clusters: Clusters) -> Clusters:
    """Move unused prototypes onto the worst-served rows."""
    H, labels, errors = clusters
    while len(unused := np.flatnonzero(np.bincount(labels, minlength=len(H)) == 0)):
        lengths = squared_lengths(X)
        if errors.max() <= 1e-12 * lengths.max():
            raise ValueError(f"n_components={len(H)} is more than X has distinct rows.")
        H[unused[0]] = dense(X[[errors.argmax()]])
        H, labels, errors = gather(X, H, lengths)
    return Clusters(H, labels, errors)


class VectorQuantizer(Factorization, IterativeModel):
    """k-means, from a k-means++ start. No cluster is left empty.

    `components_` holds the prototypes, `transform` returns the one-hot W, and `history_` holds
    the inertia. On text, fit `tfidf(corpus)`: raw counts cluster by length.

    >>> import topiclab as tl
    >>> model = tl.VectorQuantizer(2, random_state=0).fit([[0, 1], [0, 3], [9, 0]])
    >>> sorted(model.components_.tolist())
    [[0.0, 2.0], [9.0, 0.0]]

    Attributes:
        labels_: The cluster of each training row.
        inertia_: |X - W H|^2 on the training rows.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Seed = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.verbose = verbose

    def predict(self, X: Any) -> Vector:
        """Return the number of each row's nearest prototype."""
        return self.transform(X).argmax(axis=1)

    def _fit(self, X: Counts) -> None:
        check_at_most(self.n_components, X.shape, "rows")
        H = first_prototypes(X, self.n_components, np.random.default_rng(self.random_state))
        clusters = self._iterate(lloyd_steps(X, H))
        self.components_, self.labels_, errors = use_every_prototype(X, clusters)
        self.inertia_ = float(errors.sum())

    def _transform(self, X: Counts) -> Matrix:
        return np.eye(self.n_components)[nearest(X, self.components_)[0]]
