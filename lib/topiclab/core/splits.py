"""Hold out whole documents, or some of the tokens of each."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from topiclab.core.arrays import Counts, Vector, with_values
from topiclab.core.compiling import exact_kernel
from topiclab.core.validation import as_counts, check_integer, check_token_total


def split_documents(source: Vector, test_size: float, seed: int | None) -> tuple[Vector, Vector]:
    """Return the training rows and the test rows, given the document that each row belongs to."""
    documents = np.unique(source)
    if len(documents) < 2:
        raise ValueError(
            "A split needs two documents, and this is one. To test on the last passages of a "
            "single text, slice its corpus, as in corpus[:900], corpus[900:]."
        )
    _, test = train_test_split(documents, test_size=test_size, random_state=seed)
    held_out = np.isin(source, test)
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def split_tokens(X: Any, held_out: float = 0.5, seed: int = 0) -> tuple[Counts, Counts]:
    """Return (observed, held out), which add up to X.

    Each row gives up the share `held_out` of its tokens, drawn without replacement. Its split
    depends only on its own contents and the seed, not on its position or on the other rows.

    >>> import topiclab as tl
    >>> observed, held_out = tl.split_tokens([[3, 1, 4]], held_out=0.25)
    >>> float(observed.sum()), float(held_out.sum())
    (6.0, 2.0)
    """
    if not 0 < held_out < 1:
        raise ValueError(f"held_out must be between 0 and 1, got {held_out}.")
    X = as_counts(X)
    if X.data.min(initial=0) < 0:
        raise ValueError("X has negative entries, so it cannot be counts of tokens.")
    check_token_total(X, "Holding tokens out")
    tokens = np.ceil(X.data).astype(np.int64)  # a count of 1.5 is two tokens of weight 0.75
    drawn = _draw_tokens(X.indptr.astype(np.int64), tokens, held_out, row_seeds(X, seed))
    parts = [with_values(X, X.data * n / tokens).copy() for n in (tokens - drawn, drawn)]
    for part in parts:
        part.eliminate_zeros()
    return parts[0], parts[1]


def row_seeds(X: Counts, seed: int) -> Vector:
    """Return a 32-bit seed for each row that depends only on its contents and on `seed`."""
    check_integer("The seed", seed, least=0)
    entries = (X.indices.astype(np.uint64) << np.uint64(32)) + np.ceil(X.data).astype(np.uint64)
    sums = np.r_[np.uint64(0), pd.util.hash_array(entries).cumsum()]  # these wrap around
    return (pd.util.hash_array(np.diff(sums[X.indptr]) + np.uint64(seed)) >> 32).astype(np.uint32)


@exact_kernel
def _draw_tokens(indptr: Vector, tokens: Vector, share: float, seeds: Vector) -> Vector:
    """Selection sampling: take each token with probability (still wanted) / (still left)."""
    drawn = np.zeros_like(tokens)
    for d in range(len(indptr) - 1):
        left = tokens[indptr[d] : indptr[d + 1]].sum()
        np.random.seed(seeds[d])  # Numba's own generator: NumPy's is not touched
        wanted = int(left * share + np.random.random())
        for i in range(indptr[d], indptr[d + 1]):
            for _ in range(tokens[i]):
                if np.random.random() * left < wanted:
                    drawn[i] += 1
                    wanted -= 1
                left -= 1
    return drawn
