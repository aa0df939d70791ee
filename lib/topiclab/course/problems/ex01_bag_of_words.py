"""Exercise 1: bag of words."""

from functools import partial

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, dense, unit_rows
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.text.corpus import Corpus
from topiclab.text.weighting import inverse_document_frequency, tfidf


def _frequencies(X: Matrix) -> Matrix:
    return X / np.maximum(X.sum(axis=1, keepdims=True), 1)


def _vocabulary(p: Vector, N: int) -> float:
    return (1 - (1 - p) ** N).sum()


def _similar(X: Counts, d: int, unit: bool = True, itself: float = 0.0) -> Vector:
    rows = tfidf(X) if unit else X * inverse_document_frequency(X)
    scores = rows @ dense(rows.tocsr()[[d]])[0]
    scores[d] *= itself
    return scores


def _plain_cosines(X: Counts, d: int) -> Vector:
    rows = unit_rows(X)
    return (rows @ dense(rows[[d]])[0]) * (np.arange(X.shape[0]) != d)


def _ranking(rng: Generator, n: int) -> tuple:
    return rng.permutation(2 * n) / 10, rng.permutation(np.arange(2 * n) < n)


def _mean_precision(scores: Vector, relevant: Vector, first: int = 1) -> float:
    hits = relevant[np.argsort(-scores)]
    return (hits.cumsum() / np.arange(first, first + len(hits)))[hits].mean()


def _log_ratios(corpus: Corpus, group: Vector, extra: float = 1, shares: bool = True) -> Vector:
    inside, outside = (corpus.counts[rows].sum(axis=0) + extra for rows in (group, ~group))
    return np.log(inside / outside) - shares * np.log(inside.sum() / outside.sum())


PROBLEMS = [
    Problem(
        "word_frequencies",
        lambda rng, n: (draw.counts(rng, n),),
        _frequencies,
        {
            "Columns sum to 1, but rows should. A document is a row, so sum along axis=1.":
                lambda X: X / X.sum(axis=0),
            "This divides by the whole corpus's total, not by each document's.":
                lambda X: X / X.sum(),
        },
        {"An empty document gives 0 / 0. Its row should stay zero.":
            lambda rng: (draw.counts(rng, 2) * [[1], [0], [1]],)},
    ),
    Problem(
        "expected_vocabulary",
        lambda rng, n: (draw.distributions(rng, n + 1), n + 3),
        _vocabulary,
        {
            "That is the number of words that are never seen.":
                lambda p, N: len(p) - _vocabulary(p, N),
            "N p is a word's expected count, not its chance of being seen at least once.":
                lambda p, N: float(N),
            "1 - exp(-N p) is a good approximation, but the exact chance is asked for.":
                lambda p, N: (1 - np.exp(-N * p)).sum(),
        },
    ),
    Problem(
        "similar_documents",
        lambda rng, n: (draw.sparse_counts(rng, n + 1), int(rng.integers(n + 2))),
        lambda X, d: _similar(X, d),
        {
            "Document d's own score should be set to 0.": partial(_similar, itself=1),
            "These are dot products. Divide by the rows' lengths to get cosines.":
                partial(_similar, unit=False),
            "The idf weights are missing.": _plain_cosines,
        },
        large=lambda rng: (draw.large_counts(rng), 5),
    ),
    Problem(
        "mean_precision",
        _ranking,
        lambda scores, relevant: _mean_precision(scores, relevant),
        {
            "The ranking is upside down: argsort puts the lowest score first.":
                lambda scores, relevant: _mean_precision(-scores, relevant),
            "Average only over the ranks where a relevant document stands.":
                lambda scores, relevant: np.mean(
                    relevant[np.argsort(-scores)].cumsum() / np.arange(1, len(scores) + 1)),
            "Ranks count from 1 here: the top document is one document returned.":
                partial(_mean_precision, first=0),
        },
    ),
    Problem(
        "log_ratios",
        lambda rng, n: (draw.corpus(rng, n), np.arange(30 * n) % 3 == 0),
        lambda corpus, group: _log_ratios(corpus, group),
        {
            "The two sides differ in size. Compare shares, not counts.":
                partial(_log_ratios, shares=False),
            "Add 1 to every count first.": partial(_log_ratios, extra=0),
        },
        library=True,
    ),
]  # fmt: skip
