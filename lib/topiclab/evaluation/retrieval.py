"""Rank documents for queries with any model, and score the ranking (lectures 3 and 9).

Scores are queries x documents, and higher is better. An empty document scores -inf, which means
that it is never retrieved.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, unit_rows
from topiclab.core.base import Model
from topiclab.core.kernels import matmul
from topiclab.core.topic_model import TopicModel, topics_of
from topiclab.core.topics import Topics
from topiclab.core.validation import HasWords, align_columns, as_counts, check_choice, tidy_sparse
from topiclab.text.weighting import inverse_document_frequency, tfidf

RECALL_LEVELS = np.arange(1, 10) / 10
KL_SMOOTHING = 1e-3  # the share of a uniform distribution that keeps a divergence finite


def term_scores(documents: Any, queries: Any, *, idf: bool = True) -> Matrix:
    """Return the cosines of TF-IDF rows, or with idf=False of the raw counts.

    >>> import topiclab as tl
    >>> tl.retrieval.term_scores([[3, 4], [0, 2]], queries=[[1, 0]], idf=False).round(2)
    array([[0.6, 0. ]])
    """
    if isinstance(documents, HasWords) and isinstance(queries, HasWords):
        queries = align_columns(queries.counts, queries.vocabulary, documents.vocabulary)
    X = as_counts(documents)
    weights = _word_weights(X, idf)
    return _without_empty((tfidf(queries, weights) @ tfidf(X, weights).T).toarray(), X)


def latent_scores(
    models: Model | Topics | Sequence[Model | Topics],
    documents: Any,
    queries: Any,
    ranking: str = "cosine",
    *,
    idf: bool = True,
) -> Matrix:
    """Score with one fitted model, or with the average of several.

    Pass documents and queries in the form that the models were fitted on: counts or TF-IDF.

    >>> import topiclab as tl
    >>> documents = [[1, 1, 0], [0, 1, 0], [0, 0, 3]]  # the second lacks the query's word
    >>> scores = tl.retrieval.latent_scores(tl.LSI(2).fit(documents), documents, [[1, 0, 0]])
    >>> abs(scores).round(2)
    array([[1., 1., 0.]])

    Args:
        ranking: "dot" or "cosine" of the transformed query and document. For topic models also
            "kl", minus KL(query's proportions || document's); and "words", the cosine of the
            query's counts with the document's P(w|d), averaged over the models.
        idf: For topic models, weight a word by its idf in "words", and a topic by its words'
            mean idf in "cosine".
    """
    check_choice("ranking", ranking, ["dot", "cosine", "kl", "words"])
    models = [models] if isinstance(models, Model | Topics) else list(models)
    if not models:
        raise ValueError("The list of models is empty.")
    X = tidy_sparse(models[0].check_documents(documents))
    weights = _word_weights(X, idf)
    if ranking == "words":
        thetas = [topics_of(model).transform(documents) for model in models]
        betas = [model.components_ for model in models]
        asked = tfidf(models[0].check_documents(queries), weights)
        return _without_empty(_cosines(asked, np.hstack(thetas), np.vstack(betas) * weights), X)
    scores = [_compare(model, documents, queries, ranking, weights) for model in models]
    return _without_empty(np.mean(scores, axis=0), X)


def mix(latent: Matrix, terms: Matrix, weight: float = 0.5) -> Matrix:
    """Return weight * latent + (1 - weight) * terms.

    >>> import numpy as np
    >>> import topiclab as tl
    >>> tl.retrieval.mix(np.array([[1.0, 0.0]]), np.array([[0.0, 0.4]]), weight=0.75)
    array([[0.75, 0.1 ]])
    """
    if not 0 <= weight <= 1:
        raise ValueError(f"weight must be from 0 to 1, got {weight}.")
    ranked = np.isfinite(latent) & np.isfinite(terms)
    mixed = np.full(ranked.shape, -np.inf)
    mixed[ranked] = weight * latent[ranked] + (1 - weight) * terms[ranked]
    return mixed


def precision_recall(scores: Matrix, relevant: Matrix, levels: Vector = RECALL_LEVELS) -> Vector:
    """Return the interpolated precision at each level of recall, as a mean over the queries.

    That is the best precision at any cut-off with at least that recall. Documents with equal
    scores are retrieved together. A query with no relevant document is left out.

    >>> import topiclab as tl
    >>> tl.retrieval.precision_recall([4, 3, 2, 1], [True, False, False, True], [0.5, 1])
    array([1. , 0.5])
    """
    scores, relevant = np.atleast_2d(scores), np.atleast_2d(relevant).astype(bool)
    if scores.shape != relevant.shape or np.isnan(scores).any():
        raise ValueError(f"scores must be numbers in the shape of relevant, {relevant.shape}.")
    if not relevant.any():
        raise ValueError("No document is relevant to any query.")
    scores, relevant = (A[relevant.any(axis=1)] for A in (scores, relevant))

    order = np.argsort(-scores, axis=1)
    ranked = np.take_along_axis(scores, order, axis=1)
    found = np.take_along_axis(relevant, order, axis=1).cumsum(axis=1)
    can_cut = ranked > np.c_[ranked[:, 1:], np.full(len(ranked), -np.inf)]
    precision = can_cut * found / np.arange(1, scores.shape[1] + 1)
    recall = found / found[:, -1:]
    return np.array([(precision * (recall >= r - 1e-9)).max(axis=1).mean() for r in levels])


def average_precision(scores: Matrix, relevant: Matrix) -> float:
    """Return the mean interpolated precision at 10%, 20%, ... 90% recall, as Hofmann (1999) did.

    >>> import topiclab as tl
    >>> tl.retrieval.average_precision([2, 1], [False, True])
    0.5
    """
    return float(precision_recall(scores, relevant).mean())


def _compare(
    model: Model | Topics, documents: Any, queries: Any, ranking: str, weights: Vector
) -> Matrix:
    if ranking == "kl":
        q, d = (topics_of(model).transform(X) for X in (queries, documents))
        q, d = ((1 - KL_SMOOTHING) * P + KL_SMOOTHING / P.shape[1] for P in (q, d))
        return q @ np.log(d).T - (q * np.log(q)).sum(axis=1, keepdims=True)
    q, d = (np.asarray(model.transform(X)) for X in (queries, documents))
    if ranking == "dot":
        return q @ d.T
    scale = model.components_ @ weights if isinstance(model, TopicModel | Topics) else 1
    return unit_rows(q * scale) @ unit_rows(d * scale).T


def _cosines(unit_queries: Counts, W: Matrix, H: Matrix) -> Matrix:
    """Return the cosines with the rows of W H, which is never formed."""
    lengths = np.sqrt((W @ (H @ H.T) * W).sum(axis=1))
    return matmul(unit_queries, H.T) @ W.T / lengths


def _word_weights(X: Counts, idf: bool) -> Vector:
    return inverse_document_frequency(X) if idf else np.ones(X.shape[1])


def _without_empty(scores: Matrix, X: Counts) -> Matrix:
    scores[:, np.diff(X.indptr) == 0] = -np.inf
    return scores
