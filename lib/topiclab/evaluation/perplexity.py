"""Held-out perplexity, with one definition for every model (lecture 6)."""

from typing import Any

import numpy as np

from topiclab.core.arrays import Matrix, normalize_rows
from topiclab.core.base import Model
from topiclab.core.likelihood import perplexity_of
from topiclab.core.splits import split_tokens
from topiclab.core.validation import tidy_sparse


def perplexity(model: Model, X: Any, *, random_state: int = 0) -> float:
    """Return the perplexity of unseen documents, by document completion. Lower is better.

    The model reads a random half of each document, and is scored on the other half X':

        exp( - sum_dw X'_dw log P(w|d) / sum_dw X'_dw )

    Words outside the model's vocabulary are not scored, so only models with the same vocabulary
    compare. A document's halves depend only on its contents and on `random_state`.
    """
    documents = tidy_sparse(model.check_documents(X))
    observed, held_out = split_tokens(documents, 0.5, random_state)
    return perplexity_of(held_out, *as_distributions(model, observed))


def as_distributions(model: Model, X: Any) -> tuple[Matrix, Matrix]:
    """Return (theta, beta), whose product is the model's P(w|d) for the documents X."""
    if not model.__sklearn_tags__().input_tags.positive_only:
        raise TypeError(f"{type(model).__name__} gives no probabilities, so it has no perplexity.")
    return normalize_rows(np.asarray(model.transform(X))), model.components_
