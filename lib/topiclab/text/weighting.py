"""TF-IDF weights and cosine similarity (lecture 1)."""

from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Vector, unit_rows, with_values
from topiclab.core.validation import as_counts


def inverse_document_frequency(X: Any) -> Vector:
    """Return idf_w = log((1 + D) / df_w), where df_w documents hold word w.

    The 1 keeps a word that is in every document findable. A word in no document gets 0.

    >>> import topiclab as tl
    >>> tl.inverse_document_frequency([[1, 1], [5, 0], [2, 0]]).round(2)  # log(4/3), log(4/1)
    array([0.29, 1.39])
    """
    X = as_counts(X)
    df = np.bincount(X.indices, minlength=X.shape[1])
    return np.log((1 + X.shape[0]) / np.maximum(df, 1)) * (df > 0)


def tfidf(X: Any, idf: Vector | None = None) -> Counts:
    """Return the rows X_dw idf_w, each scaled to length 1, so that dot products are cosines.

    To weight queries or new documents, pass the `idf` of the corpus that they are compared with.

    >>> import topiclab as tl
    >>> tl.tfidf([[3, 0], [0, 1], [3, 4]]).toarray().round(2)
    array([[1. , 0. ],
           [0. , 1. ],
           [0.6, 0.8]])
    """
    X = as_counts(X)
    idf = inverse_document_frequency(X) if idf is None else np.asarray(idf)
    if idf.shape != (X.shape[1],):
        raise ValueError(f"X has {X.shape[1]} words, but idf has shape {idf.shape}.")
    return unit_rows(with_values(X, X.data * idf[X.indices])).copy()
