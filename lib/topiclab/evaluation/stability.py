"""Does a topic come back when the fit is repeated? (lecture 13)"""

import warnings
from typing import Any

import numpy as np

from topiclab.catalogue import MODELS
from topiclab.core.arrays import Matrix, Vector
from topiclab.core.topic_model import HasTopics, topics_of
from topiclab.core.topics import Topics
from topiclab.core.validation import check_integer
from topiclab.evaluation.matching import match_topics
from topiclab.text.corpus import Corpus

MARGIN = 0.02  # of overlap: a smaller lead over the average topic could be rounding or luck
NO_REFITS = "Stability needs refits, and topiclab cannot repeat the fit that made these topics."


def stability(model: HasTopics, X: Any, n_seeds: int = 4) -> Vector:
    """Refit on X from random starts, and return each topic's mean overlap with its partners.

    `model` is already fitted on X. 1 means that every refit found the very same topic. A partner
    that is no more like the topic than the model's average topic is counts as 0, since any fit
    of any text would share that much. The topics of other tools get NaN.

    >>> import topiclab as tl
    >>> corpus = tl.Corpus.from_texts(["ship sea sail"] * 20 + ["tax loan debt"] * 20)
    >>> tl.stability(tl.LDA(2, random_state=0).fit(corpus), corpus, n_seeds=2).round(1)
    array([1., 1.])
    """
    check_integer("n_seeds", n_seeds)
    topics = topics_of(model)
    if (kind := model_class(model)) is None:
        warnings.warn(NO_REFITS, stacklevel=2)
        return np.full(len(topics.numbers), np.nan)

    counts, settings = topics.passages(X).counts, topics.settings
    corpus = counts if topics.vocabulary_ is None else Corpus(counts, topics.vocabulary_)
    del settings["model"]
    seeds = [seed for seed in range(n_seeds + 1) if seed != settings.get("random_state")]
    scores = []
    for seed in seeds[:n_seeds]:
        # Starts from clusters are much the same for every seed, and so would flatter the topics.
        afresh = {"random_state": seed, "init": "random", "verbose": False}
        refit = kind(**{name: afresh.get(name, value) for name, value in settings.items()})
        scores.append(comes_back(topics, refit.fit(corpus).components_))
    return np.mean(scores, axis=0)


def model_class(model: HasTopics) -> type | None:
    """Return the class that can repeat a fit, if there is one."""
    return MODELS.get(model.settings.get("model", "")) if isinstance(model, Topics) else type(model)


def comes_back(topics: Topics, refitted: Matrix) -> Vector:
    """Return each topic's overlap with its partner, or 0. Merged topics get merged partners."""
    partners, _ = match_topics(topics.fitted, refitted)
    beta = topics.components_
    overlap = np.minimum(beta, topics.replace(fitted=refitted[partners]).components_).sum(axis=1)
    if len(beta) == 1:
        return overlap
    with_average = np.minimum(beta, beta.mean(axis=0)).sum(axis=1)
    return np.where(overlap > with_average + MARGIN, overlap, 0)
