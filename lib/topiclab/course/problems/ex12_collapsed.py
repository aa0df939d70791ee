"""Exercise 12: collapsed inference."""

from functools import cache, partial

import numpy as np
from scipy.special import gammaln, softmax

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows
from topiclab.core.likelihood import perplexity_of
from topiclab.core.splits import split_tokens
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.evaluation.perplexity import perplexity
from topiclab.text.corpus import Corpus
from topiclab.topics.lda.model import LDA
from topiclab.topics.priors import FLAT, learn_symmetric


def _topic_counts(rng: Generator, n: int) -> tuple:
    return draw.counts(rng, n), round(rng.uniform(0.1, 1), 2)


def _block(rng: Generator, n: int, c: int) -> tuple:
    n_kw, n_d = draw.counts(rng, n), rng.integers(0, 5, n + 1).astype(float)
    return n_d, n_kw, int(rng.integers(n + 2)), c, draw.positive(rng, n + 1), 0.5


def _together(
    n_d: Vector, n_kw: Matrix, w: int, c: int, alpha: Vector, eta: float, slip: str = ""
) -> Vector:
    V = 1 if slip == "V" else n_kw.shape[1]
    starts = np.array([n_d + alpha, n_kw[:, w] + eta, n_kw.sum(axis=1) + V * eta])
    rises = c * np.log(starts) if slip == "power" else gammaln(starts + c) - gammaln(starts)
    return softmax(rises[0] + rises[1] - (slip != "total") * rises[2])


def _inflation(rho: float) -> float:
    return (1 + rho) / (1 - rho)


def _shares(rng: Generator, X: Counts, K: int) -> tuple:
    return X, draw.distributions(rng, X.nnz, K), draw.positive(rng, K), 0.3


def _at_once(X: Counts, phi: Matrix, alpha: Vector, eta: float, slip: str = "") -> Matrix:
    d, w = X.nonzero()
    shares = phi if slip == "counts" else X.data[:, None] * phi
    n_dk, n_wk = np.zeros((X.shape[0], len(alpha))), np.zeros((X.shape[1], len(alpha)))
    np.add.at(n_dk, d, shares)
    np.add.at(n_wk, w, shares)
    own = {"all": shares, "none": 0 * phi}.get(slip, phi)
    totals = n_wk.sum(axis=0) - own + X.shape[1] * eta
    return normalize_rows((n_dk[d] - own + alpha) * (n_wk[w] - own + eta) / totals)


@cache
def _chains() -> list[LDA]:
    corpus = draw.corpus(np.random.default_rng(0), 2)
    return [
        LDA(4, inference="gibbs", init="random", max_iter=10, random_state=seed).fit(corpus)
        for seed in range(5)
    ]


def _pooled(models: list[LDA], test: Corpus, slip: str = "") -> float:
    observed, held_out = split_tokens(test)
    thetas = [np.asarray(model.transform(observed)) for model in models]
    betas = [model.components_ for model in models]
    if slip == "topics":
        return perplexity_of(held_out, np.mean(thetas, axis=0), np.mean(betas, axis=0))
    return perplexity_of(held_out, np.hstack(thetas) / len(models), np.vstack(betas))


PROBLEMS = [
    Problem(
        "minka_eta_step",
        _topic_counts,
        lambda n_kw, eta: learn_symmetric(n_kw, eta, FLAT, 1),
        {
            "A factor V is missing below: the derivative of log Gamma(V eta) is V psi(V eta).":
                lambda n_kw, eta: n_kw.shape[1] * learn_symmetric(n_kw, eta, FLAT, 1),
            "That is the ratio of the two sides. Multiply eta by it.":
                lambda n_kw, eta: learn_symmetric(n_kw, eta, FLAT, 1) / eta,
            "The draws are the topics, which are the rows. Sum each row to get n_k.":
                lambda n_kw, eta: learn_symmetric(n_kw.T, eta, FLAT, 1),
        },
    ),
    Problem(
        "block_probabilities",
        lambda rng, n: _block(rng, n, n),
        lambda n_d, n_kw, w, c, alpha, eta: _together(n_d, n_kw, w, c, alpha, eta),
        {
            "That is the one-token rule to the power c. Each copy adds 1 to the next one's counts.":
                partial(_together, slip="power"),
            "The factor with n_k + V eta is missing. It depends on k, so it does not cancel.":
                partial(_together, slip="total"),
            "A topic's total has a pseudo-count for every word: V eta.":
                partial(_together, slip="V"),
        },
        {
            "This overflows for a block of 400 tokens: work with logarithms.":
                lambda rng: _block(rng, 2, 400),
        },
    ),
    Problem(
        "sweeps_per_sample",
        lambda rng, n: (draw.positive(rng, n) / 4,),
        lambda alpha: _inflation((1 + alpha.sum()) ** -2),
        {
            "A sweep has two draws, and the memory must survive both.":
                lambda alpha: _inflation(1 / (1 + alpha.sum())),
            "Each sweep is correlated with those before it and those after it: count both.":
                lambda alpha: 1 / (1 - (1 + alpha.sum()) ** -2),
        },
    ),
    Problem(
        "cvb0_at_once",
        lambda rng, n: _shares(rng, draw.sparse_counts(rng, n), n),
        lambda X, phi, alpha, eta: _at_once(X, phi, alpha, eta),
        {
            "Take out one token's phi, not that of all the word's copies in the document.":
                partial(_at_once, slip="all"),
            "The token is voting for itself. Take its phi out of all three counts.":
                partial(_at_once, slip="none"),
            "A nonzero stands for X_dw tokens, so weight its phi by that in the counts.":
                partial(_at_once, slip="counts"),
        },
        large=lambda rng: _shares(rng, draw.large_counts(rng), 3),
    ),
    Problem(
        "pooled_perplexity",
        lambda rng, n: (_chains()[:n], draw.corpus(rng, n)),
        lambda models, test: _pooled(models, test),
        {
            "That averages theta and beta across chains, whose topics are numbered differently.":
                partial(_pooled, slip="topics"),
            "Average the probabilities first, and take the logarithm afterwards.":
                lambda models, test: np.exp(np.mean([np.log(perplexity(m, test)) for m in models])),
            "That is the mean of the perplexities. Average the predictions, and score once.":
                lambda models, test: np.mean([perplexity(m, test) for m in models]),
        },
        library=True,
    ),
]  # fmt: skip
