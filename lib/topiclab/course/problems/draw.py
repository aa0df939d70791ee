"""Random inputs for the problems. With size n there are n + 1 documents and n + 2 words.

No two of D, V and K are equal, so that a sum over the wrong axis shows.
"""

from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.course.problem import Generator
from topiclab.datasets.synthetic import random_topics, sample_lda
from topiclab.text.corpus import Corpus
from topiclab.topics.lda.model import LDA


def counts(rng: Generator, n: int) -> Matrix:
    """Return small counts with some zeros, but no empty document and no unused word."""
    X = rng.integers(0, 5, (n + 1, n + 2)) * (rng.random((n + 1, n + 2)) < 0.7)
    X[np.arange(n + 2) % (n + 1), np.arange(n + 2)] += 1
    return X.astype(float)


def sparse_counts(rng: Generator, n: int) -> Counts:
    return sparse.csr_array(counts(rng, n))


def large_counts(rng: Generator) -> Counts:
    """Return 3,000 documents of 12 tokens over 4,000 words: 96 MB if it were dense."""
    places = np.arange(36_000) // 12, rng.permutation(36_000) % 4000
    return sparse.coo_array((np.ones(36_000), places)).tocsr()


def distributions(rng: Generator, *shape: int) -> Matrix:
    """Return an array whose last axis sums to 1, with no entry near zero."""
    weights = rng.uniform(0.1, 1, shape)
    return weights / weights.sum(axis=-1, keepdims=True)


def positive(rng: Generator, *shape: int) -> Vector:
    return rng.uniform(0.2, 2, shape).round(2)


def normal(rng: Generator, *shape: int) -> Matrix:
    return rng.normal(size=shape).round(2)


def factors(rng: Generator, n: int) -> tuple[Matrix, Matrix]:
    """Return theta and beta with n topics, to go with `counts`."""
    return distributions(rng, n + 1, n), distributions(rng, n, n + 2)


def large_factors(rng: Generator) -> tuple[Matrix, Matrix]:
    return distributions(rng, 3000, 3), distributions(rng, 3, 4000)


def corpus(rng: Generator, n: int) -> Corpus:
    """Return 30 n documents on three topics, with `year` and `party` in the metadata."""
    beta = 0.9 * random_topics(3, 30, random_state=0) + 0.1 / 30
    drawn = sample_lda(0.3, beta, 30 * n, 25, random_state=rng).corpus
    years, parties = rng.integers(1900, 1950, 30 * n), rng.choice(["blue", "red"], 30 * n)
    metadata = pd.DataFrame({"year": years, "party": parties})
    return Corpus(drawn.counts, drawn.vocabulary, metadata=metadata)


@cache
def lda() -> LDA:
    """Return a model that suits every `corpus`."""
    return LDA(3, max_iter=20, tol=0, random_state=0).fit(corpus(np.random.default_rng(0), 5))
