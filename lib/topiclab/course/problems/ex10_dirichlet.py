"""Exercise 10: the Dirichlet and LDA."""

from functools import partial

import numpy as np
from scipy import stats
from scipy.special import roots_jacobi, softmax

from topiclab.core.arrays import Matrix, Vector
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.text.corpus import Corpus
from topiclab.topics.plsa import PLSA


def _covariance(alpha: Vector) -> Matrix:
    return stats.dirichlet(alpha).cov()


def _used(alpha: Vector, N: int) -> float:
    return stats.betabinom.sf(0, N, alpha, alpha.sum() - alpha).sum()


def _document(rng: Generator, length: int) -> tuple:
    return rng.integers(0, 4, length), draw.positive(rng, 2), draw.distributions(rng, 2, 4)


def _integrated(document: Vector, alpha: Vector, beta: Matrix) -> tuple[float, float]:
    """Gauss-Jacobi quadrature, which is exact for a polynomial times a Beta density."""
    x, weights = roots_jacobi(len(document) + 1, alpha[1] - 1, alpha[0] - 1)
    t = (1 + x) / 2
    joint = weights / weights.sum() * (np.c_[t, 1 - t] @ beta[:, document]).prod(axis=1)
    return np.log(joint.sum()), joint @ t / joint.sum()


def _share_of_tokens(document: Vector, alpha: Vector, beta: Matrix) -> tuple[float, float]:
    log_p, mean = _integrated(document, alpha, beta)
    return log_p, (mean * (len(document) + alpha.sum()) - alpha[0]) / len(document)


def _unnormalized(document: Vector, alpha: Vector, beta: Matrix) -> tuple[float, float]:
    log_p, mean = _integrated(document, alpha, beta)
    return log_p, mean * np.exp(log_p)


def _weighted(x: Vector, draws: Matrix, beta: Matrix) -> tuple[Vector, float]:
    weights = softmax(np.log(draws @ beta) @ x)
    return weights @ draws, 1 / (weights @ weights)


def _log_inside(x: Vector, draws: Matrix, beta: Matrix) -> tuple[Vector, float]:
    weights = softmax(draws @ np.log(beta) @ x)
    return weights @ draws, 1 / (weights @ weights)


def _fitted(rng: Generator, n: int) -> tuple:
    corpus = draw.corpus(rng, n)
    return PLSA(4, tempered=False, max_iter=5, tol=0, random_state=rng).fit(corpus), corpus


def _matched(model: PLSA, corpus: Corpus, less: int = 1, ddof: int = 0) -> tuple[Vector, Matrix]:
    theta = model.transform(corpus)
    mean = theta.mean(axis=0)
    A = (1 - mean @ mean) / theta.var(axis=0, ddof=ddof).sum() - less
    return A * mean, np.corrcoef(theta.T)


PROBLEMS = [
    Problem(
        "dirichlet_covariance",
        lambda rng, n: (draw.positive(rng, n + 1),),
        _covariance,
        {
            "The second step of the recurrence gives A + 1, so the denominator is not A.":
                lambda alpha: _covariance(alpha) * (1 + 1 / alpha.sum()),
            "The diagonal is a separate case: there one alpha_k is raised twice.":
                lambda alpha: -np.outer(alpha, alpha) / alpha.sum() ** 2 / (alpha.sum() + 1),
            "That is E[theta_j theta_k]. Subtract the product of the means.":
                lambda alpha: _covariance(alpha) + np.outer(alpha, alpha) / alpha.sum() ** 2,
        },
    ),
    Problem(
        "expected_topics_used",
        lambda rng, n: (draw.positive(rng, n + 1), 3 * n),
        _used,
        {
            "That treats the tokens as independent. Each one makes its own topic likelier.":
                lambda alpha, N: (1 - (1 - alpha / alpha.sum()) ** N).sum(),
            "That is the number of topics that are not used.":
                lambda alpha, N: len(alpha) - _used(alpha, N),
        },
        {
            "The Gamma function overflows on a 2,000-word document: use gammaln.":
                lambda rng: (draw.positive(rng, 4) / 5, 2000),
        },
    ),
    Problem(
        "weighted_draws",
        lambda rng, n: (rng.integers(2, 6, n + 2), *draw.factors(rng, n)),
        _weighted,
        {
            "Each word is counted once. Its probability is raised to its count.":
                lambda x, draws, beta: _weighted(np.sign(x), draws, beta),
            "The sum over topics belongs inside the logarithm.": _log_inside,
        },
        {
            "This underflows on a 2,000-word document: work with logarithms, and log-sum-exp.":
                lambda rng: (rng.multinomial(2000, [0.25] * 4), *draw.factors(rng, 2)),
        },
        large=lambda rng: (
            rng.integers(0, 4, 6), draw.large_factors(rng)[0], draw.distributions(rng, 3, 6)
        ),
    ),
    Problem(
        "two_topic_posterior",
        lambda rng, n: _document(rng, n + 1),
        _integrated,
        {
            "That is the expected share of the tokens. The mean of theta includes alpha too.":
                _share_of_tokens,
            "Divide the joint probabilities by P(d) before averaging with them.": _unnormalized,
            "The topics have changed places: c[m] is for m tokens of topic 0.":
                lambda document, alpha, beta: _integrated(document, alpha, beta[::-1]),
        },
        large=lambda rng: _document(rng, 19),  # a list of all 2^19 sequences is refused
    ),
    Problem(
        "matched_dirichlet",
        _fitted,
        lambda model, corpus: _matched(model, corpus),
        {
            "The ratio of the variances is A + 1. Subtract the 1.": partial(_matched, less=0),
            "Divide the variance by D, as np.var does, not by D - 1.": partial(_matched, ddof=1),
        },
        library=True,
    ),
]  # fmt: skip
