"""Turn what users pass into clean arrays and settings, or say what is wrong with it."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array
from sklearn.utils.validation import check_non_negative

from topiclab.core.arrays import Counts, Matrix, Vector

LARGEST_ENTRY = 1e15  # past this a float cannot tell a count from the next
MOST_TOKENS = 10**9  # for the methods that visit every token, and not only every nonzero


@runtime_checkable
class HasWords(Protocol):
    """What the models need of a `Corpus`."""

    @property
    def counts(self) -> Counts: ...

    @property
    def vocabulary(self) -> Vector: ...


def as_matrix(X: Any, user: str, nonnegative: bool = False) -> Counts | Matrix:
    """Return a Corpus, table or matrix as tidy CSR or an array, in double precision."""
    if is_text(X):
        raise TypeError(
            "Expected counts but got text. Count it first, with Corpus.from_texts(texts), or "
            "with corpus.encode(texts) to use the words of an existing corpus."
        )
    X = X.counts if isinstance(X, HasWords) else X
    X = check_array(X, "csr", dtype=np.float64, input_name="X")
    X = tidy_sparse(X) if sparse.issparse(X) else X
    entries = X if isinstance(X, np.ndarray) else X.data
    if (size := max(entries.max(initial=0), -entries.min(initial=0))) > LARGEST_ENTRY:
        raise ValueError(f"X has an entry of size {size:.3g}; the limit is {LARGEST_ENTRY:.0e}.")
    if nonnegative:
        check_non_negative(X, user)
    return X


def as_counts(X: Any) -> Counts:
    """Return a Corpus, sparse matrix or array as CSR with sorted, distinct, nonzero entries."""
    return tidy_sparse(as_matrix(X, "topiclab"))


def tidy_sparse(X: Counts | Matrix) -> Counts:
    """Return X as CSR with sorted, distinct, nonzero entries, leaving the caller's X as it is."""
    tidy = sparse.csr_array(X)
    if not (tidy.has_canonical_format and tidy.data.all()):
        tidy = tidy.copy()
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
    return tidy


def is_text(X: Any) -> bool:
    """Whether X is raw text, and not rows of numbers. Some of the texts may be missing."""
    if isinstance(X, list | tuple | pd.Series | pd.Index) or getattr(X, "ndim", None) == 1:
        return not sparse.issparse(X) and any(isinstance(item, str) for item in X)
    return isinstance(X, str | Iterator)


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


def check_width(X: Counts | Matrix, V: int, user: str) -> None:
    """Require a column for each of a model's V words."""
    if X.shape[1] != V:
        raise ValueError(
            f"X has {X.shape[1]} features, but {user} is expecting {V} features as input."
        )


def check_token_total(X: Counts, method: str) -> None:
    """Require few enough tokens that each can be visited."""
    if (total := np.ceil(X.data).sum()) > MOST_TOKENS:
        raise ValueError(
            f"{method} visits every token, and X has {total:.3g}; the limit is {MOST_TOKENS:.0e}."
        )


def check_whole_counts(X: Counts, method: str) -> None:
    """Require counts that can be laid out as separate tokens."""
    if np.any(X.data % 1):
        raise ValueError(f"{method} needs whole counts, but X has fractions, as TF-IDF does.")
    check_token_total(X, method)


def one_per_topic(name: str, value: Any, K: int, *, zero_ok: bool = False) -> Vector:
    """Return K numbers, given one for all the topics or one for each."""
    values = np.ravel(value)
    if len(values) not in (1, K):
        raise ValueError(f"{name} must be one number, or {K}: one a topic. Got {len(values)}.")
    for number in values.tolist():
        check_number(name, number, zero_ok=zero_ok)
    return values * np.ones(K)


def check_choice(name: str, value: Any, choices: Any) -> None:
    """Require one of a few named options."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")
