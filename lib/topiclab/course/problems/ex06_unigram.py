"""Exercise 6: the unigram model."""

from functools import partial

import numpy as np
from scipy import sparse, stats
from scipy.special import gammaln

from topiclab.core.arrays import Counts, Matrix, Vector, at_rows
from topiclab.core.likelihood import per_token
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.evaluation.perplexity import perplexity
from topiclab.text.corpus import Corpus
from topiclab.topics.unigram import Unigram


def _bag(X: Matrix, beta: Vector) -> Vector:
    return stats.multinomial.logpmf(X, X.sum(axis=1), beta)


def _two_groups(rng: Generator, n: int) -> tuple:
    chosen = rng.permutation(n + 2) < 2
    return rng.integers(1, 20, n + 2), chosen, round(rng.uniform(0.1, 0.4), 2)


def _rationed(n: Vector, chosen: Vector, share: float) -> Vector:
    return n * np.where(chosen, share / n[chosen].sum(), (1 - share) / n[~chosen].sum())


def _left_out(n: Vector, eta: float, from_word: int = 1, from_total: int = 1) -> float:
    tokens = np.repeat(n, n)
    return 1 / stats.gmean((tokens - from_word + eta) / (n.sum() - from_total + len(n) * eta))


def _halves(rng: Generator, observed: Counts, held_out: Counts) -> tuple:
    return observed, held_out, draw.distributions(rng, observed.shape[1]), rng.uniform(2, 9)


def _adapted(
    observed: Counts, held_out: Counts, beta: Vector, s: float, lengths: Vector | None = None
) -> float:
    d, w = at_rows(held_out, np.arange(held_out.shape[0])), held_out.indices
    lengths = observed.sum(axis=1) if lengths is None else lengths
    p = (observed[d, w] + s * beta[w]) / (lengths[d] + s)
    return per_token(held_out.data @ np.log(p), held_out)


def _once_each(observed: Counts, held_out: Counts, beta: Vector, s: float) -> float:
    return _adapted(observed, held_out.sign(), beta, s)


def _dated(rng: Generator, n: int) -> tuple:
    train, test = draw.corpus(rng, n), draw.corpus(rng, n)
    for corpus in (train, test):
        corpus.metadata["year"] = 1900 + np.arange(len(corpus)) % 31
    return train, test, [1900, 1910, 1920, 1931], 0.5


def _eras(train: Corpus, test: Corpus, edges: list[int], eta: float, closed: int = 0) -> Matrix:
    def split(corpus: Corpus) -> list[Corpus]:
        year = corpus.metadata["year"].to_numpy()
        spans = zip(edges, np.add(edges[1:], closed), strict=False)
        return [corpus[(first <= year) & (year < end)] for first, end in spans]

    models, parts = [Unigram(eta=eta).fit(part) for part in split(train)], split(test)
    return np.array([[perplexity(model, part) for part in parts] for model in models])


PROBLEMS = [
    Problem(
        "bag_log_probability",
        lambda rng, n: (draw.counts(rng, n), draw.distributions(rng, n + 2)),
        _bag,
        {
            "That is the probability of one order of the words. Multiply by the number of orders.":
                lambda X, beta: X @ np.log(beta),
            "N! counts too many orders: swapping two copies of the same word changes nothing.":
                lambda X, beta: gammaln(X.sum(axis=1) + 1) + X @ np.log(beta),
        },
        {
            "The factorial of 2,000 overflows: work with its logarithm, from gammaln.":
                lambda rng: (rng.multinomial(2000, [0.25] * 4, 3), draw.distributions(rng, 4)),
        },
    ),
    Problem(
        "rationed_die",
        _two_groups,
        _rationed,
        {
            "Each group has its own multiplier, so divide by the group's total and not by N.":
                lambda n, chosen, share: n * np.where(chosen, share, 1 - share) / n.sum(),
            "The groups have changed places: the chosen words get `share`.":
                lambda n, chosen, share: _rationed(n, chosen, 1 - share),
        },
    ),
    Problem(
        "leave_one_out_perplexity",
        lambda rng, n: (rng.integers(1, 9, n + 2), round(rng.uniform(0.2, 0.9), 2)),
        lambda n, eta: _left_out(n, eta),
        {
            "That is the training perplexity. Take the scored token out of the counts first.":
                partial(_left_out, from_word=0, from_total=0),
            "The token must leave the total too: N - 1 tokens remain.":
                partial(_left_out, from_total=0),
            "The token must leave its own word's count too.": partial(_left_out, from_word=0),
        },
        {
            "A word that never occurs has no token to score, but it still counts towards V.":
                lambda rng: (np.array([3, 0, rng.integers(1, 9), 1]), 0.5),
        },
    ),
    Problem(
        "adaptive_perplexity",
        lambda rng, n: _halves(rng, draw.sparse_counts(rng, n), draw.sparse_counts(rng, n)),
        lambda observed, held_out, beta, s: _adapted(observed, held_out, beta, s),
        {
            "The model is reading the very half that it is scored on.":
                lambda observed, held_out, beta, s: _adapted(held_out, held_out, beta, s),
            "The denominator needs the length of the observed half, not of the held-out half.":
                lambda first, second, beta, s: _adapted(first, second, beta, s, second.sum(axis=1)),
            "Average over tokens: a word that is held out three times counts three times.":
                _once_each,
        },
        {
            "A document with nothing observed should be predicted by beta alone.":
                lambda rng: _halves(
                    rng, sparse.csr_array(np.eye(3, 4, -1)), draw.sparse_counts(rng, 2)
                ),
        },
        large=lambda rng: _halves(rng, draw.large_counts(rng), draw.large_counts(rng)),
    ),
    Problem(
        "era_perplexities",
        _dated,
        lambda train, test, edges, eta: _eras(train, test, edges, eta),
        {
            "An era stops before the next edge: use < for its end.": partial(_eras, closed=1),
            "The models are scored on their training text. Score them on `test`.":
                lambda train, test, edges, eta: _eras(train, train, edges, eta),
            "Rows and columns have changed places: row i is the model of era i.":
                lambda *given: _eras(*given).T,
        },
        library=True,
    ),
]  # fmt: skip
