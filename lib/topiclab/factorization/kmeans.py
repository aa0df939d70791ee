"""The steps of k-means, which is X = W H with a single 1 in each row of W (lecture 2)."""

from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, dense, squared_lengths, sum_rows_by
from topiclab.core.fitting import Steps
from topiclab.core.kernels import matmul


class Clusters(NamedTuple):
    """The prototypes H, with each row's nearest one and its squared distance from it."""

    H: Matrix
    labels: Vector
    errors: Vector


def nearest(X: Counts | Matrix, H: Matrix) -> tuple[Vector, Vector]:
    """Return each row's nearest prototype, and its squared distance less |x|^2.

    |x - h|^2 = |x|^2 - 2 x.h + |h|^2, so one matrix product compares all pairs.
    """
    closeness = matmul(X, H.T)
    closeness -= squared_lengths(H) / 2
    labels = closeness.argmax(axis=1)
    return labels, -2 * closeness[np.arange(len(labels)), labels]


def gather(X: Counts | Matrix, H: Matrix, lengths: Vector) -> Clusters:
    """Gather the rows, whose squared lengths are given, around their nearest prototypes."""
    labels, distances = nearest(X, H)
    errors = distances + lengths
    errors[errors <= 1e-14 * lengths] = 0  # rounding, which would never settle
    return Clusters(H, labels, errors)


def kmeans_plus_plus(X: Counts | Matrix, K: int, rng: np.random.Generator) -> Matrix:
    """Pick K rows as prototypes, favouring those far from the ones picked so far.

    Each pick is the best of a few draws in proportion to squared distance (Arthur and
    Vassilvitskii 2007).
    """
    lengths, Xt = squared_lengths(X), X.T.copy()
    picked, distances = [], np.full(len(lengths), np.inf)
    candidates = rng.integers(len(lengths), size=1)
    for _ in range(K):
        to_candidates = lengths - 2 * dense(X[candidates]) @ Xt
        to_candidates = np.clip(to_candidates + lengths[candidates, None], 0, distances)
        best = to_candidates.sum(axis=1).astype(np.float32).argmin()
        picked.append(candidates[best])
        distances = to_candidates[best]
        cumulative = distances.cumsum()
        candidates = cumulative.searchsorted(cumulative[-1] * rng.random(2 + int(np.log(K))))
    return dense(X[picked])


def lloyd_steps(X: Counts | Matrix, H: Matrix) -> Steps[Clusters]:
    """Give each row to its nearest prototype, and move each prototype to the mean of its rows.

    Yields the clusters and the inertia |X - W H|^2.
    """
    lengths, K = squared_lengths(X), len(H)
    clusters = gather(X, H, lengths)
    while True:
        H = cluster_means(X, fill_empty_clusters(clusters.labels, clusters.errors, K), K)
        clusters = gather(X, H, lengths)
        yield clusters, clusters.errors.sum()


def cluster_means(X: Counts | Matrix, labels: Vector, K: int) -> Matrix:
    """Return the mean row of each cluster."""
    H = sum_rows_by(X, labels, K)
    H /= np.bincount(labels)[:, None]
    return H


def fill_empty_clusters(labels: Vector, distances: Vector, K: int) -> Vector:
    """Hand each empty cluster the worst-served row that its own cluster can spare."""
    labels = labels.copy()
    for k in np.flatnonzero(np.bincount(labels, minlength=K) == 0):
        can_spare = np.bincount(labels, minlength=K)[labels] > 1
        labels[np.where(can_spare, distances, -np.inf).argmax()] = k
    return labels
