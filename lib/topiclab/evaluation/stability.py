"""Does a topic come back when the fit is repeated? (lecture 13)"""

import warnings
from typing import Any

import numpy as np

from topiclab.catalogue import MODELS
from topiclab.core.arrays import FLOOR, Counts, Matrix, Vector, normalize_rows, with_values
from topiclab.core.topic_model import HasTopics, topics_of
from topiclab.core.topics import Topics
from topiclab.core.validation import check_integer
from topiclab.evaluation.matching import match_topics
from topiclab.text.corpus import Corpus

UNSEEN_SHARE = 0.25  # of the rows, which a refit is kept from and then tested on
MARGIN = 0.02  # of overlap: a smaller lead over the average topic could be rounding or luck
LEAST_Z = 2  # standard deviations above chance
NO_REFITS = "Stability needs refits, and topiclab cannot repeat the fit that made these topics."


def stability(model: HasTopics, X: Any, n_seeds: int = 4) -> Vector:
    """Refit, and return each topic's mean overlap with its partners. `model` was fitted on X.

    Each refit has a random start, and a random three quarters of X. 1 means that every one found
    the very same topic. A partner counts as 0 if noise could have given it: that is, if it is no
    more like the topic than the model's average topic is, or if its words do not occur together
    in the other quarter. The topics of other tools get NaN.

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
    counts = counts[counts.sum(axis=1) > 0]
    del settings["model"]
    seeds = [seed for seed in range(n_seeds + 1) if seed != settings.get("random_state")]
    scores = []
    for seed in seeds[:n_seeds]:
        rows = np.random.default_rng(seed).permutation(counts.shape[0])
        unseen, seen = (counts[part] for part in np.split(rows, [int(UNSEEN_SHARE * len(rows))]))
        # Starts from clusters are much the same for every seed, and so would flatter the topics.
        afresh = {"random_state": seed, "init": "random", "verbose": False}
        refit = kind(**{name: afresh.get(name, value) for name, value in settings.items()})
        refit.fit(seen if topics.vocabulary_ is None else Corpus(seen, topics.vocabulary_))
        scores.append(comes_back(topics, refit.topics_, unseen))
    return np.mean(scores, axis=0)


def model_class(model: HasTopics) -> type | None:
    """Return the class that can repeat a fit, if there is one."""
    return MODELS.get(model.settings.get("model", "")) if isinstance(model, Topics) else type(model)


def comes_back(topics: Topics, refitted: Topics, unseen: Counts) -> Vector:
    """Return each topic's overlap with its partner, or 0. Merged topics get merged partners."""
    order, _ = match_topics(topics.fitted, refitted.fitted)
    beta, partners = topics.components_, topics.replace(fitted=refitted.fitted[order]).components_
    overlap = np.minimum(beta, partners).sum(axis=1)
    if len(beta) == 1:
        return overlap
    with_average = np.minimum(beta, beta.mean(axis=0)).sum(axis=1)
    is_real = (overlap > with_average + MARGIN) & (togetherness(partners, unseen) > LEAST_Z)
    return np.where(is_real, overlap, 0)


def togetherness(beta: Matrix, X: Counts) -> Vector:
    """Return how far each topic's words keep together in documents, in standard deviations.

    Give each token its topic's part of the word, beta_kw / sum_k beta_kw, less the mean over all
    tokens: call that u. Add up u u' over the pairs of tokens that share a document. If tokens were
    dealt out at random, the sum would have mean 0 and variance pairs x var(u)^2.
    """
    X = with_values(X, np.ceil(X.data))
    n_w, lengths = X.sum(axis=0), X.sum(axis=1)
    N, n_pairs = max(n_w.sum(), 1), lengths @ (lengths - 1) / 2
    parts = normalize_rows(beta.T)
    u = parts - n_w @ parts / N
    squares = n_w @ u**2
    products = (((X @ u) ** 2).sum(axis=0) - squares) / 2
    return products / np.maximum(np.sqrt(n_pairs) * squares / N, FLOOR)
