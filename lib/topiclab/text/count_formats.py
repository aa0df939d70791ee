"""The two plain-text formats in which research corpora come already counted."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Counts, Vector
from topiclab.core.validation import LARGEST_ENTRY

MOST_ROWS = 20_000_000  # even an empty document takes memory


def parse_ldac(lines: Iterable[str], n_words: int) -> Counts:
    """Read Blei's LDA-C format: a line `n id:count id:count ...` a document, ids from 0."""
    rows = [_numbers(line.replace(":", " ")) for line in lines if line.strip()]
    if not rows:
        raise ValueError("It is empty.")
    for d, row in enumerate(rows):
        if len(row) != 1 + 2 * row[0]:
            raise ValueError(f"Document {d} announces {row[0]:g} words but lists {len(row) // 2}.")
    words, counts = np.concatenate([row[1:] for row in rows]).reshape(-1, 2).T
    documents = np.repeat(np.arange(len(rows)), [len(row) // 2 for row in rows])
    return _counts(documents, words, counts, (len(rows), n_words))


def parse_uci(lines: Iterable[str]) -> Counts:
    """Read the UCI format: D, V and nnz, then a line `document word count` each, ids from 1."""
    numbers = _numbers(" ".join(lines))
    if len(numbers) < 3:
        raise ValueError("It must begin with its numbers of documents, words and entries.")
    (D, V, nnz), entries = map(int, numbers[:3]), numbers[3:]
    if max(D, V) > MOST_ROWS:
        raise ValueError(
            f"The header announces {D:,} documents and {V:,} words; the limit is {MOST_ROWS:,}."
        )
    if len(entries) != 3 * nnz:
        raise ValueError(f"The header announces {nnz} entries but {len(entries) // 3} follow.")
    documents, words, counts = entries.reshape(-1, 3).T
    return _counts(documents - 1, words - 1, counts, (D, V))


def _numbers(text: str) -> Vector:
    numbers = np.array(text.split(), np.float64)
    if len(wrong := numbers[~((numbers >= 0) & (numbers <= LARGEST_ENTRY))]):
        raise ValueError(f"A count or id is {wrong[0]:g}; it must be from 0 to {LARGEST_ENTRY:g}.")
    return numbers


def _counts(documents: Vector, words: Vector, counts: Vector, shape: tuple[int, int]) -> Counts:
    for ids, kind, size in ((documents, "document", shape[0]), (words, "word", shape[1])):
        if np.any((ids < 0) | (ids >= size) | (ids % 1 != 0)):
            raise ValueError(f"A {kind}'s id is not that of one of the {size} {kind}s.")
    places = documents.astype(np.int32), words.astype(np.int32)
    counts = counts if np.any(counts % 1) else counts.astype(np.int64)
    return sparse.coo_array((counts, places), shape=shape).tocsr()
