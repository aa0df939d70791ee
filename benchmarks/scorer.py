"""One scorer for every topic model, which uses nothing of topiclab's but the split of tokens."""

import numpy as np
from scipy import sparse

import topiclab as tl
from topiclab.core.arrays import Counts, Matrix, Vector


def predicted(X: Counts, theta: Matrix, beta: Matrix) -> Vector:
    documents, words = X.nonzero()
    return np.einsum("ik,ik->i", theta[documents], np.ascontiguousarray(beta.T)[words])


def held_out_perplexity(topics: Matrix, test: Counts, alpha: float = 0.1) -> float:
    """Fit each document's proportions on half of its tokens, and score the other half."""
    observed, scored = tl.split_tokens(test)
    beta = topics / topics.sum(axis=1, keepdims=True, dtype=np.float64)
    theta = np.full((test.shape[0], len(beta)), 1 / len(beta))
    for _ in range(50):
        ratio = observed.data / predicted(observed, theta, beta)
        R = sparse.csr_array((ratio, observed.indices, observed.indptr), shape=test.shape)
        theta = theta * (R @ beta.T) + alpha
        theta /= theta.sum(axis=1, keepdims=True)
    return float(np.exp(-scored.data @ np.log(predicted(scored, theta, beta)) / scored.sum()))
