"""A collection of documents: their counts, words, texts and metadata, kept row for row."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from topiclab.core.arrays import Counts, Vector
from topiclab.core.validation import align_columns, tidy_sparse
from topiclab.text.counting import choose_words, count_words
from topiclab.text.lexicon import Lexicon
from topiclab.text.passages import cut_into_passages
from topiclab.text.tokenizer import Span, Tokenizer, tokenize


class Corpus:
    """Documents as bags of words. Build one with `Corpus.from_texts`, or from counts and words.

    Attributes:
        counts: The sparse documents x words matrix X.
        vocabulary: The word of each column.
        texts: The text of each row, or None if only counts were given.
        metadata: A table with one row per document.
        lexicon: How its texts were turned into words, including their `language`.
        source: For each row, the number of the original text that it is, or is a passage of.
        skipped: The files that `read_corpus` could not use, each with the reason.
        unknown_tokens: For each document, how many tokens `encode` found outside the vocabulary.
    """

    def __init__(
        self,
        counts: Any,
        vocabulary: Sequence[str] | Vector,
        texts: Sequence[str] | None = None,
        metadata: Any = None,
        *,
        lexicon: Lexicon | None = None,
        source: Vector | None = None,
        unknown_tokens: Vector | None = None,
    ) -> None:
        self.counts: Counts = tidy_sparse(counts)
        self.vocabulary = np.array(vocabulary, dtype=object)
        self.texts = None if texts is None else list(texts)
        D, V = self.counts.shape
        self.metadata = _as_table(metadata, D)
        self.lexicon = lexicon or Lexicon()
        self.source = np.arange(D) if source is None else source
        self.skipped: dict[str, str] = {}
        self.unknown_tokens = np.zeros(D, int) if unknown_tokens is None else unknown_tokens

        if self.vocabulary.shape != (V,) or len(set(self.vocabulary)) != V:
            raise ValueError(f"counts has {V} columns, so vocabulary needs {V} distinct words.")
        if self.texts is not None and len(self.texts) != D:
            raise ValueError(f"There are {D} documents, but {len(self.texts)} texts.")

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        metadata: Any = None,
        *,
        language: str | None = None,
        stop_words: str | Collection[str] | None = "auto",
        extra_stop_words: Collection[str] = (),
        stem: bool = False,
        phrases: bool = False,
        passage_words: int | None = None,
        min_df: int | None = None,
        max_df: float = 1.0,
        tokenizer: Tokenizer = tokenize,
    ) -> Self:
        """Tokenize and count. Every text keeps its row, even if no word of it is left.

        Args:
            texts: One string per document. A missing value is an empty document.
            metadata: Anything that `pandas.DataFrame` accepts, with one row per text.
            language: Such as "french". By default it is guessed from the commonest words.
            stop_words: "auto" for the language's list (English if the language is unknown), the
                name of a language, your own words, or None to keep every word.
            extra_stop_words: More words to drop.
            stem: Count all the forms of a word together, under the commonest form.
            phrases: Count pairs such as "united states" as one word.
            passage_words: Cut each text of over twice this many words into passages of about
                this many. Each passage is a row, and `source` says which text it came from.
            min_df: Keep the words that occur in at least this many documents. By default 1
                below 200 documents, rising to 5 from 800.
            max_df: Drop the words that occur in more than this share of the documents.
            tokenizer: A function from a text to its list of words.
        """
        texts = _as_texts(texts)
        metadata = _as_table(metadata, len(texts))
        texts, source = cut_into_passages(texts, passage_words)
        X, words = count_words(texts, tokenizer)
        lexicon = Lexicon.suited_to(X, words, tokenizer, language, stop_words, extra_stop_words)
        lexicon = lexicon.with_stems(X, words) if stem else lexicon
        lexicon = lexicon.with_phrases(texts) if phrases else lexicon
        X, words = lexicon.count(texts) if phrases else lexicon.merge(X, words)
        df = np.bincount(X.indices, minlength=len(words))
        keep = choose_words(df, len(texts), words, lexicon.stop_words, min_df, max_df)
        return cls(
            X[:, keep], words[keep], texts, metadata.iloc[source], lexicon=lexicon, source=source
        )

    def encode(self, texts: Iterable[str], metadata: Any = None) -> Self:
        """Count new texts with this corpus's tokenizer and words, in this corpus's columns."""
        texts = _as_texts(texts)
        X, words = self.lexicon.count(texts)
        counts = align_columns(X, words, self.vocabulary)
        unknown = ~pd.Index(words, dtype=object).isin([*self.lexicon.stop_words, *self.vocabulary])
        return self._with_rows(counts, texts, metadata, X @ unknown.astype(int), None)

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
        return self.lexicon.spans(self.texts[d]) if self.texts else []

    def describe_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the text and metadata to a table that is indexed by document."""
        if self.texts is not None:
            table = table.assign(text=[self.texts[d] for d in table.index])
        metadata = self.metadata.rename(columns={name: f"{name}_metadata" for name in table})
        return table.join(metadata).rename_axis("document")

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
            self.counts[rows],
            texts,
            self.metadata.iloc[rows],
            self.unknown_tokens[rows],
            self.source[rows],
        )

    def __repr__(self) -> str:
        D, V = self.shape
        empty = f", {self.empty.sum():,} empty" if self.empty.any() else ""
        return f"Corpus({D:,} documents, {V:,} words, {self.counts.sum():,.0f} tokens{empty})"

    def _with_rows(
        self,
        counts: Counts,
        texts: list[str] | None,
        metadata: Any,
        unknown_tokens: Vector,
        source: Vector | None,
    ) -> Self:
        return type(self)(
            counts,
            self.vocabulary,
            texts,
            metadata,
            lexicon=self.lexicon,
            source=source,
            unknown_tokens=unknown_tokens,
        )


def _as_table(metadata: Any, D: int) -> pd.DataFrame:
    table = pd.DataFrame(index=range(D)) if metadata is None else pd.DataFrame(metadata)
    if len(table) != D:
        raise ValueError(f"There are {D} documents, but metadata has {len(table)} rows.")
    return table.reset_index(drop=True)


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
