"""First guesses for the models that only find a local optimum.

From a random guess, two true topics often end up sharing one fitted topic for good. Grouping the
documents by their leading singular vectors first avoids that, and saves most of the iterations.

The corpus's size changes the start. A small one gets up to 12 steps towards its singular vectors,
a large one 2; and past 50,000 documents only an evenly spaced sample is looked at.
"""

import numpy as np

from topiclab.core.arrays import (
    Counts,
    Matrix,
    Vector,
    normalize_rows,
    squared_lengths,
    sum_rows_by,
    unit_rows,
    with_values,
)
from topiclab.core.fitting import after
from topiclab.core.validation import check_choice
from topiclab.factorization.kmeans import kmeans_plus_plus, lloyd_steps, nearest
from topiclab.factorization.randomized_svd import power_steps
from topiclab.text.weighting import tfidf

MOST_DOCUMENTS = 50_000  # a start learns little from more
NOISE_SHARE = 0.1  # of each first topic, so that no word is ruled out of it
FEWEST_POWER_STEPS, MOST_POWER_STEPS = 2, 12  # two give rough directions, which k-means can use
EXTRA_DIRECTIONS = 6  # beyond K: with them the last of the K settles sooner
CLUSTERED, CLUSTERED_PER_TOPIC = 2000, 10  # k-means sees this many documents, or this many a topic
KMEANS_STEPS = 5  # the fit that follows finishes the job
SPARE_WORK = 500_000  # nonzeros x topics: a pass of this size is over in about a millisecond


def sample_stride(D: int) -> int:
    """Return the step between the documents that a start looks at."""
    return 1 + (D - 1) // MOST_DOCUMENTS


def first_topics(X: Counts, K: int, init: str, rng: np.random.Generator) -> Matrix:
    """Return K distributions over words with no zeros, from clusters ("svd") or "random"."""
    check_choice("init", init, ["svd", "random"])
    sample = X[:: sample_stride(X.shape[0])] if X.shape[0] > MOST_DOCUMENTS else X
    X = sample if sample.nnz else X
    # Noise lets topics that would otherwise be equal part ways.
    beta = normalize_rows(rng.uniform(0.5, 1.5, (X.shape[1], K)).T * (X.sum(axis=0) + 0.01))
    if init == "random":
        return beta
    clusters = normalize_rows(sum_rows_by(X, cluster_documents(X, K, rng), K))
    return NOISE_SHARE * beta + (1 - NOISE_SHARE) * clusters


def cluster_documents(X: Counts, K: int, rng: np.random.Generator) -> Vector:
    """Label each document by k-means on its direction in a K-dimensional LSI space."""
    weighted = tfidf(with_values(X, np.sqrt(X.data)))
    n_steps = affordable(X, K, FEWEST_POWER_STEPS, MOST_POWER_STEPS)
    (Y, _), _ = after(n_steps, power_steps(weighted, K, EXTRA_DIRECTIONS, rng))
    points = np.ascontiguousarray(Y[:, :K])

    nonempty = np.flatnonzero(np.diff(X.indptr))
    sample = points[rng.permutation(nonempty)[: max(CLUSTERED, CLUSTERED_PER_TOPIC * K)]]
    K, directions = min(K, len(sample)), unit_rows(sample)
    # The corners find every topic if the topics are clear; k-means++ is less drawn to outliers.
    seeds = unit_rows(corners(sample, K)), kmeans_plus_plus(directions, K, rng)
    tries = [after(KMEANS_STEPS, lloyd_steps(directions, H)) for H in seeds]
    best, _ = min(tries, key=lambda attempt: round(attempt[1], 6))
    return nearest(unit_rows(points), best.H)[0]


def corners(points: Matrix, K: int) -> Matrix:
    """Pick K rows, each the farthest from the span of those before it."""
    basis = np.zeros((K, points.shape[1]))
    remaining, picked = squared_lengths(points), []
    for k in range(K):
        picked.append(remaining.round(10).argmax())
        new = points[picked[-1]] - basis @ points[picked[-1]] @ basis
        basis[k] = new / max(np.linalg.norm(new), 1e-8)
        remaining -= (points @ basis[k]) ** 2
    return points[picked]


def affordable(X: Counts, K: int, least: int, most: int) -> int:
    """Return how many passes over X to insist on: a small corpus can afford to be thorough."""
    return int(np.clip(most * SPARE_WORK // (X.nnz * K), least, most))
