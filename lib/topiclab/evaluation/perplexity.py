"""Perplexity, exp(-log-probability per token), under three protocols (lectures 6 and 13).

Lower is better. Figures compare only under the same protocol and vocabulary. Words outside the
model's vocabulary are not scored.
"""

from typing import Any

import numpy as np

from topiclab.core.likelihood import per_token, perplexity_of
from topiclab.core.topic_model import HasTopics, topics_of
from topiclab.evaluation.left_to_right import log_probabilities


def perplexity(model: HasTopics, X: Any, *, random_state: int = 0) -> float:
    """Return the perplexity of unseen documents by document completion, the same for every model.

    The model reads a random half of each document, and is scored on the other half X':

        exp( - sum_dw X'_dw log P(w|d) / sum_dw X'_dw )

    A document's halves depend only on its contents and on `random_state`.

    >>> import topiclab as tl
    >>> four_even_words = tl.Topics([[1, 1, 1, 1]])
    >>> round(tl.perplexity(four_even_words, [[3, 0, 2, 1]]), 6)
    4.0
    """
    return float(np.exp(-topics_of(model).score(X, random_state)))


def token_perplexity(model: HasTopics, observed: Any, held_out: Any) -> float:
    """Return the perplexity of the tokens `held_out`, given the same documents' other tokens.

    For the held-out-token protocol, fit the model on `observed`, as `split_tokens` returns it.

    >>> import topiclab as tl
    >>> model = tl.Unigram(eta=0).fit([[3, 1]])
    >>> round(tl.token_perplexity(model, [[3, 1]], held_out=[[0, 2]]), 6)
    4.0
    """
    topics = topics_of(model)
    theta, held_out = topics.transform(observed), topics.check_documents(held_out)
    if len(theta) != held_out.shape[0]:
        raise ValueError("observed and held_out must be two parts of the same documents.")
    return perplexity_of(held_out, theta, topics.components_)


def left_to_right_perplexity(
    model: HasTopics, X: Any, *, n_samples: int = 20, random_state: int = 0
) -> float:
    """Return the perplexity of whole unseen documents under LDA, estimated by sampling.

    Few samples make it too high: by some 2% at the default, with 20 topics and short documents.

    >>> import topiclab as tl
    >>> topics = tl.Topics([[1, 0], [0, 1]], alpha=1)
    >>> round(tl.left_to_right_perplexity(topics, [[2, 0]]) ** -2, 3)  # 1/2 x 2/3
    0.333
    """
    topics = topics_of(model)
    if not hasattr(topics.rule, "alpha"):
        raise TypeError(f"The left-to-right estimate is for LDA, not {topics.settings['model']}.")
    X, alpha = topics.passages(X).counts, topics.add_merged(topics.rule.alpha)
    log_p = log_probabilities(X, topics.components_, alpha, n_samples, random_state)
    return per_token(log_p.sum(), X)
