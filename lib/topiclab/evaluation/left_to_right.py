"""Estimate LDA's probability of whole documents, one token at a time (lecture 13).

    P(w_1 ... w_N) = product over n of P(w_n | w_1 ... w_n-1)

Each factor is averaged over Gibbs samples of the earlier tokens' topics. Wallach, Murray,
Salakhutdinov and Mimno (2009), in the sequential form of Buntine (2009).
"""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.compiling import exact_kernel
from topiclab.core.splits import row_seeds
from topiclab.core.threads import in_threads
from topiclab.core.validation import check_integer, check_whole_counts

REDRAWS = 16  # earlier tokens that are redrawn between two samples: the cost stays linear in N


def log_probabilities(
    X: Counts, beta: Matrix, alpha: Vector, n_samples: int = 20, seed: int = 0
) -> Vector:
    """Return the log-probability of each document's tokens, taken in a random order."""
    check_integer("n_samples", n_samples)
    check_whole_counts(X, "The left-to-right estimate")
    repeats = X.data.astype(np.int64)
    starts, words = np.r_[0, repeats.cumsum()][X.indptr], X.indices.astype(np.int64).repeat(repeats)
    beta_t, seeds = np.array(beta.T, order="C"), row_seeds(X, seed)

    def estimate(d: int) -> float:
        return _one_document(words[starts[d] : starts[d + 1]], beta_t, alpha, n_samples, seeds[d])

    return np.array(in_threads(estimate, range(X.shape[0])))


@exact_kernel
def _one_document(words: Vector, beta_t: Matrix, alpha: Vector, n_samples: int, seed: int) -> float:
    np.random.seed(seed)
    np.random.shuffle(words)
    z, weights, log_p = np.zeros_like(words), alpha.copy(), 0.0  # weights_k = alpha_k + n_k
    for n in range(len(words)):
        summed = 0.0
        for _ in range(n_samples):
            for _ in range(min(n, REDRAWS)):
                i = np.random.randint(n)
                weights[z[i]] -= 1
                z[i] = _draw(weights, beta_t[words[i]])
                weights[z[i]] += 1
            summed += _dot(weights, beta_t[words[n]])
        log_p += np.log(summed / n_samples / (alpha.sum() + n))
        z[n] = _draw(weights, beta_t[words[n]])
        weights[z[n]] += 1
    return log_p


@exact_kernel
def _draw(a: Vector, b: Vector) -> int:
    """Draw k in proportion to a_k b_k."""
    point = np.random.random() * _dot(a, b)
    for k in range(len(a) - 1):
        point -= a[k] * b[k]
        if point < 0:
            return k
    return len(a) - 1


@exact_kernel
def _dot(a: Vector, b: Vector) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total
