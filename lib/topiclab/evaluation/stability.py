"""Does a topic come back when the fit is repeated? (lecture 13)"""

from typing import Any

import numpy as np
from sklearn.base import clone

from topiclab.core.arrays import Vector
from topiclab.core.base import Model
from topiclab.core.validation import check_integer
from topiclab.evaluation.matching import match_topics


def stability(model: Model, X: Any, n_seeds: int = 4) -> Vector:
    """Refit on X from other seeds, and return each topic's mean overlap with its partners.

    `model` is already fitted on X. 1 means that every refit found the very same topic.
    """
    check_integer("n_seeds", n_seeds)
    model.check_documents(X)
    own = model.get_params().get("random_state")
    seeds = [seed for seed in range(n_seeds + 1) if seed != own][:n_seeds]
    refits = (clone(model).set_params(random_state=seed).fit(X) for seed in seeds)
    return np.mean([match_topics(model, refit)[1] for refit in refits], axis=0)
