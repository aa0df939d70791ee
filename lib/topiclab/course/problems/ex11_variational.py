"""Exercise 11: variational inference."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import digamma, polygamma

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows, with_values
from topiclab.core.kernels import product_at_nonzeros
from topiclab.core.splits import split_tokens
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.text.corpus import Corpus
from topiclab.topics.lda.dirichlet import expected_log, log_normalizer
from topiclab.topics.lda.model import LDA


def _document(rng: Generator, n: int, least: int = 1) -> tuple:
    x = rng.integers(least, least + 4, n + 2).astype(float)
    return x, draw.positive(rng, n), draw.distributions(rng, n, n + 2)


def _one_topic(x: Vector, alpha: Vector, beta: Matrix) -> Vector:
    gamma = alpha + x.sum() * np.eye(len(alpha))
    return log_normalizer(alpha) - log_normalizer(gamma) + np.log(beta) @ x


def _beliefs(rng: Generator, X: Counts, K: int) -> tuple:
    gamma = 3 * draw.positive(rng, X.shape[0], K)
    return X, gamma, draw.positive(rng, K), draw.distributions(rng, K, X.shape[1])


def _ends_empty(rng: Generator) -> tuple:
    return _beliefs(rng, sparse.csr_array(np.vstack([draw.counts(rng, 2), np.zeros(4)])), 2)


def _tokens(X: Counts, t: Matrix, beta: Matrix) -> Vector:
    return with_values(X, X.data * np.log(product_at_nonzeros(X, t, beta))).sum(axis=1)


def _kl(gamma: Matrix, alpha: Vector) -> Vector:
    slopes = ((gamma - alpha) * expected_log(gamma)).sum(axis=1)
    return log_normalizer(gamma) - log_normalizer(alpha) + slopes


def _bounds(X: Counts, gamma: Matrix, alpha: Vector, beta: Matrix) -> Vector:
    return _tokens(X, np.exp(expected_log(gamma)), beta) - _kl(gamma, alpha)


def _eta_step(lam: Matrix, eta: float, coupled: bool = True, sign: int = 1) -> float:
    V = lam.shape[1]
    slope = digamma(V * eta) - digamma(eta) + expected_log(lam).mean()
    curvature = (V if coupled else 1) * polygamma(1, V * eta) - polygamma(1, eta)
    return eta - sign * slope / curvature


def _banded(rng: Generator, n: int) -> tuple:
    corpus = draw.corpus(rng, n)
    return draw.lda(), corpus, rng.permutation(np.arange(corpus.shape[1]) % n)


def _loss_by_band(
    model: LDA, test: Corpus, band: Vector, leak: bool = False, once: bool = False
) -> Vector:
    observed, held_out = split_tokens(test)
    theta = np.asarray(model.transform(test if leak else observed))
    loss = -np.log(product_at_nonzeros(held_out, theta, model.components_))
    bands, weights = band[held_out.indices], held_out.data ** (not once)
    return np.bincount(bands, weights * loss) / np.bincount(bands, weights)


PROBLEMS = [
    Problem(
        "one_topic_bounds",
        _document,
        _one_topic,
        {
            "The term log B(gamma) - log B(alpha) is missing.":
                lambda x, alpha, beta: np.log(beta) @ x,
            "log B(alpha) is missing: the prior has a normalizer too.":
                lambda x, alpha, beta: _one_topic(x, alpha, beta) - log_normalizer(alpha),
            "N is the number of tokens, x.sum(), and not the number of words.":
                lambda x, alpha, beta:
                    _one_topic(x**0, alpha, beta) + np.log(beta) @ (x - 1),
        },
        {
            "This overflows or underflows on a long document: use gammaln and logarithms.":
                lambda rng: _document(rng, 2, least=500),
        },
    ),
    Problem(
        "eta_newton_step",
        lambda rng, n: (3 * draw.positive(rng, n, n + 2), round(rng.uniform(0.1, 0.5), 2)),
        lambda lam, eta: _eta_step(lam, eta),
        {
            "The chain rule gives a factor V each time that you differentiate log Gamma(V eta).":
                partial(_eta_step, coupled=False),
            "The step goes the wrong way. Subtract the slope over the curvature.":
                partial(_eta_step, sign=-1),
        },
    ),
    Problem(
        "document_bounds",
        lambda rng, n: _beliefs(rng, draw.sparse_counts(rng, n), n),
        _bounds,
        {
            "The part from the prior and q(theta) is missing.":
                lambda X, gamma, alpha, beta: _tokens(X, np.exp(expected_log(gamma)), beta),
            "The weights are t = exp(e), which sum to less than 1, and not the mean of theta.":
                lambda X, gamma, alpha, beta:
                    _tokens(X, normalize_rows(gamma), beta) - _kl(gamma, alpha),
            "Each word's term must be multiplied by its count.":
                lambda X, gamma, alpha, beta: _bounds(X.sign(), gamma, alpha, beta),
        },
        {"An empty document has a bound too. Does np.bincount need `minlength`?": _ends_empty},
        large=lambda rng: _beliefs(rng, draw.large_counts(rng), 3),
    ),
    Problem(
        "tilt_factor",
        lambda rng, n: (int(rng.integers(3, 30)), round(rng.uniform(0.05, 2), 2)),
        lambda N, alpha: N / 2 * polygamma(1, alpha + N / 2),
        {
            "That is twice too much. The slope of 1 / (1 + exp(-u)) at 0 is 1/4.":
                lambda N, alpha: N * polygamma(1, alpha + N / 2),
            "That is half the answer. Both gammas move, so e_0 - e_1 changes by 2 delta psi'.":
                lambda N, alpha: N / 4 * polygamma(1, alpha + N / 2),
            "At the even split each gamma is alpha + N / 2.":
                lambda N, alpha: N / 2 * polygamma(1, alpha + N),
        },
    ),
    Problem(
        "loss_by_band",
        _banded,
        lambda model, test, band: _loss_by_band(model, test, band),
        {
            "theta must come from the observed half alone.": partial(_loss_by_band, leak=True),
            "Average over tokens: a word that is held out twice counts twice.":
                partial(_loss_by_band, once=True),
        },
        library=True,
    ),
]  # fmt: skip
