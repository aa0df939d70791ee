"""Bring new documents into a model's columns, whether they come as counts, a table or raw text."""

from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd

from topiclab.core.arrays import Counts, Matrix, Vector, one_hot
from topiclab.core.validation import HasWords, align_columns, is_text, tidy_sparse


class Passages(NamedTuple):
    """Rows of counts. `source` numbers the document of each, and is None if no text was cut."""

    counts: Any
    source: Vector | None = None

    def joined(self) -> Counts | Matrix:
        """Return one row for each document."""
        if self.source is None:
            return self.counts
        return tidy_sparse(one_hot(self.source, self.source[-1] + 1).T @ self.counts)


class Rules(Protocol):
    """What the models need of a `Lexicon`."""

    def encode(self, texts: Any, vocabulary: Vector) -> Passages: ...

    def with_tokenizer_from(self, other: Any) -> Self: ...


@runtime_checkable
class HasTexts(HasWords, Protocol):
    """What the models need of a `Corpus` in order to count it again."""

    texts: list[str] | None
    rules: Any


def words_of(X: Any) -> Vector | None:
    """Return the word of each column of a Corpus, or of a table whose columns are words."""
    if isinstance(X, HasWords):
        return np.asarray(X.vocabulary)
    if isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns):
        if len(texts := X.select_dtypes("str").columns):
            raise TypeError(
                f"A table must hold counts, but its column {texts[0]!r} holds text. To give texts, "
                "pass their column alone."
            )
        if X.columns.has_duplicates:
            raise ValueError(f"The table has two columns {X.columns[X.columns.duplicated()][0]!r}.")
        return X.columns.to_numpy(dtype=object)
    return None


def in_columns(X: Any, vocabulary: Vector | None, rules: Rules | None) -> Passages:
    """Return X in the columns of `vocabulary`, whose own corpus was counted by `rules`.

    Texts are counted by those rules, and so is a Corpus that was counted in another way. Counts
    that come with words but without texts are matched by word.
    """
    if isinstance(X, HasTexts) and len(X.vocabulary) == 0:
        X = X.texts
    if is_text(X):
        if vocabulary is None or rules is None:
            raise TypeError(
                "This model does not know how its text was counted, so it cannot take raw text. "
                "It was made from ready counts, or saved by topiclab 0.1. Count the text in the "
                "same way yourself, as with corpus.encode(texts), or fit again from the texts."
            )
        return rules.encode(X, vocabulary)

    words = words_of(X)
    if words is None or vocabulary is None:
        return Passages(X.counts if isinstance(X, HasWords) else X)
    if isinstance(X, pd.DataFrame):
        if not X.columns.isin(vocabulary).any():
            raise ValueError("No column of the table is a word that the model knows.")
        return Passages(X.reindex(columns=vocabulary, fill_value=0))
    if isinstance(X, HasTexts) and X.texts and rules is not None:
        rules = rules.with_tokenizer_from(X.rules)
        has_every_word = pd.Index(vocabulary, dtype=object).isin(words).all()
        if X.rules not in (None, rules) or not has_every_word:
            return rules.encode(X.texts, vocabulary)
    return Passages(align_columns(X.counts, words, vocabulary))
