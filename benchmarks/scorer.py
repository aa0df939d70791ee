"""One scorer for every topic model, which uses nothing of topiclab's but the split of tokens."""

import numpy as np

import topiclab as tl
from topiclab.core.arrays import Counts, Matrix, Vector


def row(X: Counts, d: int) -> tuple[Vector, Vector]:
    entries = slice(X.indptr[d], X.indptr[d + 1])
    return X.indices[entries], X.data[entries]


def held_out_perplexity(topics: Matrix, test: Counts, alpha: float = 0.1) -> float:
    """Fit each document's proportions on half of its tokens, and score the other half."""
    observed, scored = tl.split_tokens(test)
    by_word = np.ascontiguousarray((topics / topics.sum(axis=1, keepdims=True, dtype=float)).T)
    log_probability = 0.0
    for d in range(test.shape[0]):
        words, counts = row(observed, d)
        beta, theta = by_word[words], np.ones(len(topics))
        for _ in range(50):
            theta = theta * (counts / beta.dot(theta)).dot(beta) + alpha
        words, counts = row(scored, d)
        log_probability += counts @ np.log(by_word[words] @ theta / theta.sum())
    return float(np.exp(-log_probability / scored.sum()))
