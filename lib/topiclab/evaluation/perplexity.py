"""Perplexity, exp(-log-probability per token), under three protocols (lectures 6 and 13).

Lower is better. Figures compare only under the same protocol and vocabulary. Words outside the
model's vocabulary are not scored.
"""

from typing import Any

import numpy as np

from topiclab.core.arrays import Matrix, normalize_rows
from topiclab.core.base import Model
from topiclab.core.likelihood import per_token, perplexity_of
from topiclab.core.splits import split_tokens
from topiclab.core.validation import tidy_sparse
from topiclab.evaluation.left_to_right import log_probabilities
from topiclab.topics.lda.model import LDA


def perplexity(model: Model, X: Any, *, random_state: int = 0) -> float:
    """Return the perplexity of unseen documents by document completion, the same for every model.

    The model reads a random half of each document, and is scored on the other half X':

        exp( - sum_dw X'_dw log P(w|d) / sum_dw X'_dw )

    A document's halves depend only on its contents and on `random_state`.
    """
    return token_perplexity(model, *split_tokens(model.check_documents(X), 0.5, random_state))


def token_perplexity(model: Model, observed: Any, held_out: Any) -> float:
    """Return the perplexity of the tokens `held_out`, given the same documents' other tokens.

    For the held-out-token protocol, fit the model on `observed`, as `split_tokens` returns it.
    """
    observed, held_out = model.check_documents(observed), model.check_documents(held_out)
    if observed.shape != held_out.shape:
        raise ValueError("observed and held_out must be two parts of the same documents.")
    return perplexity_of(tidy_sparse(held_out), *as_distributions(model, observed))


def left_to_right_perplexity(
    model: LDA, X: Any, *, n_samples: int = 20, random_state: int = 0
) -> float:
    """Return the perplexity of whole unseen documents under LDA, estimated by sampling.

    Few samples make it too high: by some 2% at the default, with 20 topics and short documents.
    """
    if not isinstance(model, LDA):
        raise TypeError(f"The left-to-right estimate is for LDA, not {type(model).__name__}.")
    X = model.check_documents(X)
    log_p = log_probabilities(X, model.components_, model.alpha_, n_samples, random_state)
    return per_token(log_p.sum(), X)


def has_topics(model: Model) -> bool:
    """Whether the model's components are distributions over words."""
    H = getattr(model, "components_", None)
    return H is not None and H.min() >= 0 and np.allclose(H.sum(axis=1), 1)


def as_distributions(model: Model, X: Any) -> tuple[Matrix, Matrix]:
    """Return (theta, beta), whose product is the model's P(w|d) for the documents X."""
    W = np.asarray(model.transform(X))
    if not has_topics(model):
        raise TypeError(f"{type(model).__name__} gives no probabilities of words.")
    return normalize_rows(W), model.components_
