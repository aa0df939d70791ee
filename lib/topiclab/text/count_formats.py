"""The two plain-text formats in which research corpora come already counted."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Counts


def parse_ldac(lines: Iterable[str], n_words: int) -> Counts:
    """Read Blei's LDA-C format: a line `n id:count id:count ...` a document, ids from 0."""
    rows = [np.array(line.replace(":", " ").split(), np.int64) for line in lines if line.strip()]
    for d, row in enumerate(rows):
        if len(row) != 1 + 2 * row[0]:
            raise ValueError(f"Document {d} announces {row[0]} words but lists {len(row) // 2}.")
    words, counts = np.concatenate([row[1:] for row in rows]).reshape(-1, 2).T
    documents = np.repeat(np.arange(len(rows)), [row[0] for row in rows])
    return _counts(documents, words, counts, (len(rows), n_words))


def parse_uci(lines: Iterable[str]) -> Counts:
    """Read the UCI format: D, V and nnz, then a line `document word count` each, ids from 1."""
    numbers = np.array(" ".join(lines).split(), np.int64)
    (D, V, nnz), entries = numbers[:3], numbers[3:]
    if len(entries) != 3 * nnz:
        raise ValueError(f"The header announces {nnz} entries but {len(entries) // 3} follow.")
    documents, words, counts = entries.reshape(-1, 3).T
    return _counts(documents - 1, words - 1, counts, (D, V))


def _counts(
    documents: np.ndarray, words: np.ndarray, counts: np.ndarray, shape: tuple[int, int]
) -> Counts:
    if len(words) and not 0 <= words.min() <= words.max() < shape[1]:
        raise ValueError(f"A word's id lies outside the vocabulary of {shape[1]} words.")
    places = documents.astype(np.int32), words.astype(np.int32)
    return sparse.coo_array((counts, places), shape=shape).tocsr()
