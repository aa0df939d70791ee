"""Turn what users pass into clean arrays and settings, or say what is wrong with it."""

from numbers import Integral, Real
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from topiclab.core.arrays import Counts, Matrix, Vector


@runtime_checkable
class HasWords(Protocol):
    """What the models need of a `Corpus`."""

    @property
    def counts(self) -> Counts: ...

    @property
    def vocabulary(self) -> Vector: ...


def as_counts(X: Any) -> Counts:
    """Return a Corpus, sparse matrix or array as CSR with sorted, distinct, nonzero entries."""
    refuse_text(X)
    X = check_array(X.counts if isinstance(X, HasWords) else X, "csr", dtype=np.float64)
    return tidy_sparse(X)


def tidy_sparse(X: Counts | Matrix) -> Counts:
    """Return X as CSR with sorted, distinct, nonzero entries, leaving the caller's X as it is."""
    tidy = sparse.csr_array(X)
    if not (tidy.has_canonical_format and tidy.data.all()):
        tidy = tidy.copy()
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
    return tidy


def refuse_text(X: Any) -> None:
    """Explain, if X is raw text, that it has to be counted first."""
    first = next(iter(X), None) if isinstance(X, list | tuple | pd.Series) else X
    if isinstance(first, str):
        raise TypeError(
            "Expected counts but got text. Count it first, with Corpus.from_texts(texts), or "
            "with corpus.encode(texts) to use the words of an existing corpus."
        )


def align_columns(X: Counts, words: Vector, target: Vector) -> Counts:
    """Move each column of X to where its word stands in `target`, dropping the other words."""
    if len(words) == len(target) and np.array_equal(words, target):
        return X
    column = pd.Index(target, dtype=object).get_indexer(pd.Index(words, dtype=object))
    (known,) = np.nonzero(column >= 0)
    ones = np.ones(len(known), dtype=X.dtype)
    move = sparse.csr_array((ones, (known, column[known])), shape=(len(words), len(target)))
    return tidy_sparse(X @ move)


def check_integer(name: str, value: Any, least: int = 1) -> None:
    """Require a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, got {value!r}.")


def check_number(name: str, value: Any, *, zero_ok: bool = False) -> None:
    """Require a finite number above zero, or from zero."""
    if not (isinstance(value, Real) and np.isfinite(float(value))) or (
        value < 0 or (value == 0 and not zero_ok)
    ):
        kind = "zero or positive" if zero_ok else "positive"
        raise ValueError(f"{name} must be a {kind} number, got {value!r}.")


def check_at_most(K: int, shape: tuple[int, int], *sides: str) -> None:
    """Require no more components than X has "rows", or "columns"."""
    sizes = {"rows": (shape[0], "n_samples"), "columns": (shape[1], "n_features")}
    for side in sides:
        size, name = sizes[side]
        if size < K:
            raise ValueError(f"n_components={K} is more than X has {side} ({name}={size}).")


def check_whole_counts(X: Counts, method: str) -> None:
    """Require counts that can be laid out as separate tokens."""
    if np.any(X.data % 1):
        raise ValueError(f"{method} needs whole counts, but X has fractions, as TF-IDF does.")


def check_choice(name: str, value: Any, choices: Any) -> None:
    """Require one of a few named options."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")
