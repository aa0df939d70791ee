"""A collection of documents: their counts, words, texts and metadata, kept row for row."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from topiclab.core.arrays import Counts, Vector
from topiclab.core.validation import align_columns, check_integer, tidy_sparse
from topiclab.text.counting import count_words
from topiclab.text.stop_words import ENGLISH
from topiclab.text.tokenizer import Span, Tokenizer, token_spans, tokenize


class Corpus:
    """Documents as bags of words. Build one with `Corpus.from_texts`, or from counts and words.

    Attributes:
        counts: The sparse documents x words matrix X.
        vocabulary: The word of each column.
        texts: The text of each row, or None if only counts were given.
        metadata: A table with one row per document.
        unknown_tokens: For each document, how many tokens `encode` found outside the vocabulary.
    """

    def __init__(
        self,
        counts: Any,
        vocabulary: Sequence[str] | Vector,
        texts: Sequence[str] | None = None,
        metadata: Any = None,
        *,
        tokenizer: Tokenizer = tokenize,
        stop_words: Collection[str] = (),
        unknown_tokens: Vector | None = None,
    ) -> None:
        self.counts: Counts = tidy_sparse(counts)
        self.vocabulary = np.array(vocabulary, dtype=object)
        self.texts = None if texts is None else list(texts)
        D, V = self.counts.shape
        table = pd.DataFrame(index=range(D)) if metadata is None else pd.DataFrame(metadata)
        self.metadata = table.reset_index(drop=True)
        self.tokenizer, self.stop_words = tokenizer, frozenset(stop_words)
        self.unknown_tokens = np.zeros(D, int) if unknown_tokens is None else unknown_tokens

        if self.vocabulary.shape != (V,) or len(set(self.vocabulary)) != V:
            raise ValueError(f"counts has {V} columns, so vocabulary needs {V} distinct words.")
        for name, rows in {"texts": self.texts, "metadata": self.metadata}.items():
            if rows is not None and len(rows) != D:
                raise ValueError(f"There are {D} documents, but {name} has {len(rows)} rows.")

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        metadata: Any = None,
        *,
        stop_words: str | Collection[str] | None = "english",
        min_df: int | None = None,
        max_df: float = 1.0,
        tokenizer: Tokenizer = tokenize,
    ) -> Self:
        """Tokenize and count. Every text keeps its row, even if no word of it is left.

        Args:
            texts: One string per document. A missing value is an empty document.
            metadata: Anything that `pandas.DataFrame` accepts, with one row per text.
            stop_words: "english", your own words, or None to keep every word.
            min_df: Keep the words that occur in at least this many documents. By default 1
                below 200 documents, rising to 5 from 800.
            max_df: Drop the words that occur in more than this share of the documents.
            tokenizer: A function from a text to its list of words.
        """
        texts = _as_texts(texts)
        stop_words = _as_stop_words(stop_words, tokenizer)
        X, words = count_words(texts, tokenizer)
        keep = _choose_words(X, words, stop_words, min_df, max_df)
        return cls(
            X[:, keep], words[keep], texts, metadata, tokenizer=tokenizer, stop_words=stop_words
        )

    def encode(self, texts: Iterable[str], metadata: Any = None) -> Self:
        """Count new texts with this corpus's tokenizer and words, in this corpus's columns."""
        texts = _as_texts(texts)
        X, words = count_words(texts, self.tokenizer)
        counts = align_columns(X, words, self.vocabulary)
        unknown = ~pd.Index(words).isin(self.stop_words.union(self.vocabulary))
        return self._with_rows(counts, texts, metadata, X @ unknown.astype(int))

    def split(self, test_size: float = 0.1, random_state: int | None = 0) -> tuple[Self, Self]:
        """Deal the documents at random into (train, test). Both keep the whole vocabulary."""
        rows = np.arange(len(self))
        train, test = train_test_split(rows, test_size=test_size, random_state=random_state)
        return self[np.sort(train)], self[np.sort(test)]

    def column(self, word: str) -> int:
        """Return the column of `counts` that holds a word."""
        (found,) = np.nonzero(self.vocabulary == word)
        if len(found) == 0:
            raise KeyError(f"{word!r} is not in the vocabulary.")
        return int(found[0])

    def spans(self, d: int) -> list[Span]:
        """Return (word, start, end) for each token of document d's text."""
        return token_spans(self.texts[d], self.tokenizer) if self.texts else []

    def describe_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the text and metadata to a table that is indexed by document."""
        if self.texts is not None:
            table = table.assign(text=[self.texts[d] for d in table.index])
        return table.join(self.metadata, rsuffix="_metadata").rename_axis("document")

    def to_frame(self) -> pd.DataFrame:
        """Return the counts as a dense table, for looking at a small corpus."""
        if np.prod(self.shape, dtype=float) > 1e7:
            raise ValueError("Too large for a dense table: take a few rows, as in corpus[:5].")
        return pd.DataFrame(self.counts.toarray(), columns=self.vocabulary)

    @property
    def lengths(self) -> Vector:
        """The number of counted tokens in each document, N_d."""
        return self.counts.sum(axis=1)

    @property
    def empty(self) -> Vector:
        """Whether each document has no counted token."""
        return np.diff(self.counts.indptr) == 0

    @property
    def shape(self) -> tuple[int, int]:
        """(documents, words)."""
        return self.counts.shape

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> Self:
        """Select documents by a number, a slice, a list of numbers or a mask."""
        rows = np.atleast_1d(np.arange(len(self))[rows])
        texts = None if self.texts is None else [self.texts[d] for d in rows]
        return self._with_rows(
            self.counts[rows], texts, self.metadata.iloc[rows], self.unknown_tokens[rows]
        )

    def __repr__(self) -> str:
        D, V = self.shape
        empty = f", {self.empty.sum():,} empty" if self.empty.any() else ""
        return f"Corpus({D:,} documents, {V:,} words, {self.counts.sum():,.0f} tokens{empty})"

    def _with_rows(
        self, counts: Counts, texts: list[str] | None, metadata: Any, unknown_tokens: Vector
    ) -> Self:
        return type(self)(
            counts,
            self.vocabulary,
            texts,
            metadata,
            tokenizer=self.tokenizer,
            stop_words=self.stop_words,
            unknown_tokens=unknown_tokens,
        )


def _as_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise TypeError("Expected a list of texts but got a single string. Write [text].")
    if isinstance(texts, pd.DataFrame | dict):
        raise TypeError("Expected a list of texts but got a table. Pass its text column.")
    clean = []
    for d, text in enumerate(texts):
        if not isinstance(text, str) and pd.isna(text) is not True:
            raise TypeError(f"Text {d} is of type {type(text).__name__}, not a string.")
        clean.append(text if isinstance(text, str) else "")
    if not clean:
        raise ValueError("The list of texts is empty.")
    return clean


def _as_stop_words(words: str | Collection[str] | None, tokenizer: Tokenizer) -> frozenset[str]:
    if isinstance(words, str):
        if words != "english":
            raise ValueError(f"stop_words must be 'english', a list or None; got {words!r}.")
        return ENGLISH
    # "Congress" and "don’t" must match the tokens that the texts are cut into.
    listed = [] if words is None else list(words)
    return frozenset(listed).union(*(t for t in map(tokenizer, listed) if len(t) == 1))


def _choose_words(
    X: Counts, words: Vector, stop_words: frozenset[str], min_df: int | None, max_df: float
) -> Vector:
    """Return the columns to keep, in alphabetical order of their words."""
    if not 0 < max_df <= 1:
        raise ValueError(f"max_df is a share of the documents, above 0 and up to 1; got {max_df}.")
    D = X.shape[0]
    df = np.bincount(X.indices, minlength=len(words))
    keep = ~pd.Index(words).isin(stop_words)
    if not keep.any():
        cause = "only stop words: pass stop_words=None" if len(words) else "no words"
        raise ValueError(f"The texts hold {cause}.")
    keep &= df <= max_df * D
    if min_df is None:
        min_df = min(1 + D // 200, 5, int(df[keep].max(initial=1)))
    check_integer("min_df", min_df)
    (columns,) = np.nonzero(keep & (df >= min_df))
    if len(columns) == 0:
        raise ValueError(f"No word is left with min_df={min_df} and max_df={max_df}. Loosen them.")
    return columns[np.argsort(words[columns])]
