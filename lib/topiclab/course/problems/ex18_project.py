"""Exercise 18: tools for the course project."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from topiclab.core.arrays import Matrix, Vector, normalize_rows, sum_rows_by
from topiclab.course.problem import Generator, Problem
from topiclab.course.problems import draw
from topiclab.evaluation.interpretation import prevalence
from topiclab.evaluation.matching import match_topics
from topiclab.text.corpus import Corpus
from topiclab.text.tokenizer import tokenize
from topiclab.topics.lda.model import LDA


def _texts(rng: Generator, n: int) -> tuple:
    a, b, c = rng.permutation(["ship", "sea", "bank", "tax", "loan"])[:3]
    texts = [f"{a} {b}", f"{a.title()}, {b}!", f"{b} {a}", c, f"{c} {c}", f"{a}  {b}", c.upper()]
    return ([texts[i] for i in rng.permutation(n + 2)],)


def _firsts(texts: list[str], key: Callable[[str], Hashable]) -> list[int]:
    keys = [key(text) for text in texts]
    return [i for i, found in enumerate(keys) if keys.index(found) == i]


def _passages(rng: Generator, n: int) -> tuple:
    source = np.sort(np.r_[np.arange(n), rng.integers(n, size=2)])
    return draw.distributions(rng, n + 2, n + 1), 10 * rng.permutation(n + 2) + 5, source


def _tokens(theta: Matrix, lengths: Vector, source: Vector) -> Matrix:
    return sum_rows_by(lengths[:, None] * theta, source, source.max() + 1)


def _largest(theta: Matrix, lengths: Vector, source: Vector) -> Vector:
    return normalize_rows(_tokens(theta, lengths, source).T).max(axis=1)


def _two_fits(rng: Generator, n: int) -> tuple:
    """The refit is the model with its topics renumbered, which is what another seed would do."""
    model, refit, order = draw.lda(), copy(draw.lda()), np.roll(np.arange(3), rng.integers(1, 3))
    found = model.topics_
    rule = replace(found.rule, alpha=found.rule.alpha[order])
    refit.topics_ = found.replace(fitted=found.fitted[order], sizes=found.sizes[order], rule=rule)
    return model, refit, draw.corpus(rng, n), np.arange(30 * n) % 3 == 0, int(rng.integers(3))


def _gap(model: LDA, refit: LDA, corpus: Corpus, group: Vector, k: int) -> float:
    outside, inside = prevalence(refit, corpus, group).iloc[:, match_topics(model, refit)[0][k]]
    return inside - outside


PROBLEMS = [
    Problem(
        "first_occurrences",
        _texts,
        lambda texts: _firsts(texts, lambda text: tuple(tokenize(text))),
        {
            "Texts that differ only in capitals or punctuation are the same: compare tokens.":
                partial(_firsts, key=str),
            "A set forgets the order and the repeats of the tokens. Use a tuple.":
                partial(_firsts, key=lambda text: frozenset(tokenize(text))),
        },
        library=True,
    ),
    Problem(
        "summed_back",
        _passages,
        lambda theta, lengths, source: normalize_rows(_tokens(theta, lengths, source)),
        {
            "This gives a short passage as much say as a long one. Weight by the lengths.":
                lambda theta, lengths, source: normalize_rows(_tokens(theta, lengths**0, source)),
            "`a[source] += b` keeps only the last passage of each source. Use np.add.at.":
                lambda theta, lengths, source: theta[np.diff(source, append=-1) != 0],
        },
    ),
    Problem(
        "largest_source_share",
        _passages,
        _largest,
        {
            "That is the topic's share of the source. We want the source's part of the topic.":
                lambda theta, n, source: normalize_rows(_tokens(theta, n, source)).max(axis=0),
            "Count tokens, not passages: weight by the lengths.":
                lambda theta, lengths, source: _largest(theta, lengths**0, source),
        },
    ),
    Problem(
        "gap_in_refit",
        _two_fits,
        _gap,
        {
            "Topics' numbers change with the seed. Find k's partner in the refit.":
                lambda model, refit, corpus, group, k: _gap(refit, refit, corpus, group, k),
        },
        library=True,
    ),
]  # fmt: skip
