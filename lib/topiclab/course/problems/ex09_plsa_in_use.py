"""Exercise 9: PLSA in use."""

from functools import partial

import numpy as np
from scipy.special import rel_entr, softmax

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows
from topiclab.core.kernels import count_ratio, product_at_nonzeros
from topiclab.core.splits import split_tokens
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.text.corpus import Corpus
from topiclab.topics.plsa import PLSA


def _kl(queries: Matrix, documents: Matrix, trace: float, smooth_queries: bool = False) -> Matrix:
    q, d = ((1 - trace) * P + trace / P.shape[1] for P in (queries, documents))
    return -rel_entr((q if smooth_queries else queries)[:, None], d).sum(axis=2)


def _cross_entropy(queries: Matrix, documents: Matrix, trace: float) -> Matrix:
    return queries @ np.log((1 - trace) * documents + trace / documents.shape[1]).T


def _tau(rng: Generator) -> float:
    return round(rng.uniform(0.6, 0.9), 2)


def _folded(X: Counts, beta: Matrix, tau: float, steps: int, temper_theta: bool = True) -> Matrix:
    theta, b = np.full((X.shape[0], len(beta)), 1 / len(beta)), beta**tau
    for _ in range(steps):
        t = theta**tau if temper_theta else theta
        theta = normalize_rows(t * (count_ratio(X, t, b) @ b.T))
    return theta


def _powered(p: Vector, power: float) -> Vector:
    return softmax(power * np.log(p))


def _singular_values(X: Matrix) -> Vector:
    return np.linalg.svd(X / np.sqrt(np.outer(X.sum(axis=1), X.sum(axis=0))), compute_uv=False)


def _fitted(rng: Generator, n: int) -> tuple:
    model = PLSA(3, tempered=False, max_iter=5, tol=0, random_state=rng).fit(draw.corpus(rng, n))
    return model, draw.corpus(rng, n), rng.permutation(30) % 3


def _by_group(model: PLSA, test: Corpus, groups: Vector, slip: str = "") -> Vector:
    observed, held_out = split_tokens(test)
    theta = model.transform(test if slip == "peek" else observed)
    loss = -held_out.data * np.log(product_at_nonzeros(held_out, theta, model.components_))
    group = groups[held_out.indices]
    tokens = held_out.sum() if slip == "all" else np.bincount(group, held_out.data)
    return np.bincount(group, loss) / tokens


PROBLEMS = [
    Problem(
        "kl_ranking",
        lambda rng, n: (draw.distributions(rng, n + 2, n), draw.factors(rng, n)[0], 0.1),
        lambda queries, documents, trace: _kl(queries, documents, trace),
        {
            "The term q log q is missing. It leaves a ranking alone, but is part of the score.":
                _cross_entropy,
            "The documents are not smoothed: mix in trace / K.": lambda q, d, trace: _kl(q, d, 0),
            "Smooth only the documents, and not the queries.": partial(_kl, smooth_queries=True),
        },
        {
            "Where a query has none of a topic, 0 log 0 must count as 0.":
                lambda rng: (np.eye(2, 3), np.eye(3), 0.1),
        },
        large=lambda rng: (draw.distributions(rng, 4, 3), draw.large_factors(rng)[0], 0.01),
    ),
    Problem(
        "tempered_fold_in",
        lambda rng, n: (draw.sparse_counts(rng, n), draw.factors(rng, n)[1], _tau(rng), n),
        lambda X, beta, tau, steps: _folded(X, beta, tau, steps),
        {
            "theta is not tempered. The power applies to the whole product theta_dk beta_kw.":
                partial(_folded, temper_theta=False),
            "beta is not tempered. The power applies to the whole product theta_dk beta_kw.":
                lambda X, beta, tau, steps: _folded(X, beta ** (1 / tau), tau, steps),
            "That is plain EM: tau is not used.":
                lambda X, beta, tau, steps: _folded(X, beta, 1, steps),
        },
        large=lambda rng: (draw.large_counts(rng), draw.large_factors(rng)[1], 0.8, 3),
    ),
    Problem(
        "one_word_proportions",
        lambda rng, n: (draw.distributions(rng, n + 1, 4)[:, 0], _tau(rng)),
        lambda p, tau: _powered(p, tau / (1 - tau)),
        {
            "That is only the first step. At the fixed point, theta is on both sides.": _powered,
            "The exponent lacks a factor of tau: beta is tempered too.":
                lambda p, tau: _powered(p, 1 / (1 - tau)),
        },
        {
            "This underflows when tau is near 1: use logarithms, or divide p by its largest entry.":
                lambda rng: (rng.uniform(1e-4, 1.01e-4, 3), 0.995),
        },
    ),
    Problem(
        "collapse_threshold",
        lambda rng, n: (draw.counts(rng, n) + 1,),
        lambda X: 1 / (1 + _singular_values(X)[1]),
        {
            "The largest singular value is always 1, and is ruled out. Use the second.":
                lambda X: 0.5,
            "That uses an eigenvalue of M M^T, which is the square of the singular value.":
                lambda X: 1 / (1 + _singular_values(X)[1] ** 2),
            "Scale X by the square roots of its row and column totals first.":
                lambda X: 1 / (1 + np.linalg.svd(X, compute_uv=False)[1]),
        },
    ),
    Problem(
        "surprise_by_group",
        _fitted,
        lambda model, test, groups: _by_group(model, test, groups),
        {
            "The model has read the tokens that it is scored on. Fold in the first half only.":
                partial(_by_group, slip="peek"),
            "Divide by each group's own number of held-out tokens.": partial(_by_group, slip="all"),
        },
        library=True,
    ),
]  # fmt: skip
