"""Pair up the topics of two fits, whose numbering is arbitrary."""

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from topiclab.core.arrays import Matrix, Vector


def match_topics(first: Any, second: Any) -> tuple[Vector, Vector]:
    """For each topic of `first`, return its partner in `second` and how much the two overlap.

    Both are fitted models or K x V matrices of distributions, and no partner is used twice.
    The overlap is sum_w min(p_w, q_w): 1 for equal topics, 0 for topics that share no word.

    >>> import topiclab as tl
    >>> tl.match_topics([[1, 0], [0.5, 0.5]], [[0.25, 0.75], [1, 0]])
    (array([1, 0]), array([1.  , 0.75]))
    """
    P, Q = _topics(first), _topics(second)
    these, those = (getattr(fit, "vocabulary_", None) for fit in (first, second))
    same_words = these is None or those is None or np.array_equal(these, those)
    if P.shape[1] != Q.shape[1] or not same_words:
        raise ValueError(
            "The two fits have different vocabularies, so their topics do not compare."
        )
    if len(P) > len(Q):
        raise ValueError(f"{len(P)} topics cannot each get one of {len(Q)}: swap the arguments.")
    overlap = 1 - cdist(P, Q, "cityblock") / 2
    rows, partners = linear_sum_assignment(overlap, maximize=True)
    return partners, overlap[rows, partners]


def _topics(fit: Any) -> Matrix:
    topics = np.ascontiguousarray(getattr(fit, "components_", fit), dtype=np.float64)
    if topics.ndim != 2 or topics.min() < 0 or not np.allclose(topics.sum(axis=1), 1, atol=1e-4):
        raise ValueError("Topics must be distributions: nonnegative rows that sum to 1.")
    return topics
