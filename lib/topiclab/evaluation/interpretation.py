"""Read a fitted topic model: its words, its documents, and where each topic is common."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import FLOOR, Matrix, Vector, largest
from topiclab.core.base import Model
from topiclab.core.validation import check_integer
from topiclab.evaluation.perplexity import as_distributions
from topiclab.text.corpus import Corpus

# A text, cut into pieces. Each has its likeliest topic, or None if it is not a counted word.
type Pieces = list[tuple[str, int | None]]


def proportions(model: Model, corpus: Corpus) -> tuple[Matrix, Vector]:
    """Return theta, and the number of each document's tokens that the model knows."""
    X = model.check_documents(corpus)
    return as_distributions(model, X)[0], X.sum(axis=1)


def document_topics(model: Model, corpus: Corpus) -> pd.DataFrame:
    """Return each document's proportions. Passages are summed back into their documents."""
    table = join_passages(*proportions(model, corpus), corpus.source)
    return table.set_axis(model.topic_index, axis=1).rename_axis("document")


def prevalence(model: Model, corpus: Corpus, by: Any = None) -> pd.DataFrame:
    """Return each topic's share of the tokens in each group of documents.

    `by` is a column of the metadata, or one label per document. Unset, there is one group.
    """
    if isinstance(by, str):
        if by not in corpus.metadata:
            raise KeyError(f"The metadata has no {by!r}. It has {list(corpus.metadata)}.")
        by = corpus.metadata[by]
    groups = pd.Series(["all"] * len(corpus) if by is None else by).reset_index(drop=True)
    if len(groups) != len(corpus):
        raise ValueError(f"There are {len(corpus)} documents, but {len(groups)} labels.")
    return mean_by(*proportions(model, corpus), groups).set_axis(model.topic_index, axis=1)


def join_passages(theta: Matrix, lengths: Vector, source: Vector) -> pd.DataFrame:
    """Return the proportions of each whole document, even one with no token."""
    return mean_by(theta, np.maximum(lengths, FLOOR), source)


def tokens_by(theta: Matrix, lengths: Vector, groups: Any) -> pd.DataFrame:
    """Return each topic's expected number of tokens in each group of documents."""
    return pd.DataFrame(theta * lengths[:, None]).groupby(groups, observed=True).sum()


def mean_by(theta: Matrix, lengths: Vector, groups: Any) -> pd.DataFrame:
    """Average the rows of theta in each group, by length. A group with no token is left out."""
    tokens = tokens_by(theta, lengths, groups)
    return tokens.div(tokens.sum(axis=1), axis=0).dropna()


def typical_documents(model: Model, corpus: Corpus, topic: int, n: int = 5) -> pd.DataFrame:
    """Return the n documents that show a topic best, with their share of it and their metadata."""
    check_integer("n", n)
    theta, lengths = proportions(model, corpus)
    if topic not in range(theta.shape[1]):
        raise ValueError(f"topic must be a number from 0 to {theta.shape[1] - 1}, got {topic!r}.")
    best = most_typical(theta, lengths, n)[topic]
    table = pd.DataFrame({"share": theta[best, topic]}, index=best)
    return corpus.describe_rows(table)


def most_typical(theta: Matrix, lengths: Vector, n: int) -> Matrix:
    """Rank documents for each topic by their share of it, discounted if they are very short."""
    (rows,) = np.nonzero(lengths)
    if len(rows) == 0:
        raise ValueError("No document has a word that the model knows.")
    return rows[largest(theta[rows].T * (lengths[rows] / (lengths[rows] + 10)), n)]


def relevant_words(model: Model, corpus: Corpus, n: int = 10, weight: float = 0.6) -> pd.DataFrame:
    """Return each topic's n words of highest relevance (Sievert and Shirley 2014).

    A weight of 1 ranks by P(w|k) as `top_words` does, and 0 by P(w|k) / P(w).
    """
    check_integer("n", n)
    if not 0 <= weight <= 1:
        raise ValueError(f"weight must be from 0 to 1, got {weight}.")
    theta, lengths = proportions(model, corpus)
    columns = largest(relevance(model.components_, lengths @ theta / lengths.sum(), weight), n)
    return model.word_table(columns)


def relevance(beta: Matrix, shares: Vector, weight: float) -> Matrix:
    """Return log beta_kw - (1 - weight) log P(w), where P(w) = sum_k shares_k beta_kw."""
    return np.log(np.maximum(beta, FLOOR)) - (1 - weight) * np.log(np.maximum(shares @ beta, FLOOR))


def word_marker(model: Model, corpus: Corpus) -> Callable[[int, Vector], Pieces]:
    """Return a function of a document's number and its theta, which gives each word its topic."""
    if corpus.texts is None:
        raise ValueError("This corpus has counts but no texts to show.")
    texts = corpus.texts
    known = corpus.vocabulary if model.vocabulary_ is None else model.vocabulary_
    column_of = {word: w for w, word in enumerate(known)}

    def mark(d: int, theta: Vector) -> Pieces:
        spans = [span for span in corpus.spans(d) if span[0] in column_of]
        weights = theta * model.components_[:, [column_of[word] for word, _, _ in spans]].T
        pieces: Pieces = []
        text, done = texts[d], 0
        for (_, start, end), k in zip(spans, weights.argmax(axis=1).tolist(), strict=True):
            if start >= done:
                pieces += [(text[done:start], None), (text[start:end], k)]
                done = end
        return [*pieces, (text[done:], None)]

    return mark
