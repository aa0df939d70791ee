"""Does a topic come back when the fit is repeated? (lecture 13)"""

import warnings
from typing import Any

import numpy as np

from topiclab.catalogue import MODELS
from topiclab.core.arrays import FLOOR, Counts, Matrix, Vector, normalize_rows, with_values
from topiclab.core.topic_model import HasTopics, topics_of
from topiclab.core.topics import Topics
from topiclab.core.validation import align_columns, check_integer
from topiclab.evaluation.matching import match_topics
from topiclab.text.corpus import Corpus
from topiclab.text.repeats import counted_once, damped

MARGIN = 0.02  # of overlap: a smaller lead over the average topic could be rounding or luck
UNSEEN_SHARE = 1 / 3  # of the rows, which one more refit is kept from and then tested on
LEAST_Z = 2.5  # standard deviations above chance
NO_REFITS = "Stability needs refits, and topiclab cannot repeat the fit that made these topics."


def stability(model: HasTopics, X: Any, n_seeds: int = 4) -> Vector:
    """Refit on X from random starts, and return each topic's mean overlap with its partners.

    `model` is already fitted on X. 1 means that every refit found the very same topic. But fits
    of noise agree with each other too, so there are two ways to score 0:

    - A partner counts as 0 if it is no more like the topic than the model's average topic is.
    - One more refit sees only two thirds of X. If its partner's words do not keep together in
      the other third, the topic scores 0. A few dozen short texts are too few to show that.

    The topics of other tools get NaN.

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

    counts, own = as_fitted(topics, X), topics.settings.get("random_state")
    seeds = [seed for seed in range(n_seeds + 1) if seed != own][:n_seeds]
    overlaps = np.mean([overlaps_with_refit(topics, kind, counts, seed) for seed in seeds], axis=0)
    if len(overlaps) == 1:
        return overlaps

    rows = np.random.default_rng(0).permutation(np.flatnonzero(counts.sum(axis=1)))
    unseen, seen = (counts[part] for part in np.split(rows, [int(UNSEEN_SHARE * len(rows))]))
    is_real = togetherness(partners(topics, kind, seen, seeds[0]), unseen) > LEAST_Z
    return np.where(is_real, overlaps, 0)


def model_class(model: HasTopics) -> type | None:
    """Return the class that can repeat a fit, if there is one."""
    return MODELS.get(model.settings.get("model", "")) if isinstance(model, Topics) else type(model)


def as_fitted(topics: Topics, X: Any) -> Counts:
    """Return the counts that the fit saw. `tl.find_topics` leaves repeats out of them."""
    if not topics.choices.get("clean"):
        return topics.passages(X).counts
    has_its_rules = isinstance(X, Corpus) and X.shape[1] > 0 and X.rules == topics.lexicon_
    corpus = X if has_its_rules else Corpus(topics.passages(X).counts, topics.vocabulary_)
    counts = damped(
        align_columns(counted_once(corpus).counts, corpus.vocabulary, topics.vocabulary_)
    )
    return counts[counts.sum(axis=1) > 0]


def overlaps_with_refit(topics: Topics, kind: type, X: Counts, seed: int) -> Vector:
    """Return each topic's overlap with its partner, or 0 if the average topic is as near."""
    beta = topics.components_
    overlaps = np.minimum(beta, partners(topics, kind, X, seed)).sum(axis=1)
    with_average = np.minimum(beta, beta.mean(axis=0)).sum(axis=1)
    return overlaps if len(beta) == 1 else np.where(overlaps > with_average + MARGIN, overlaps, 0)


def partners(topics: Topics, kind: type, X: Counts, seed: int) -> Matrix:
    """Refit on X, and return each topic's partner. Merged topics get merged partners."""
    # Starts from clusters are much the same for every seed, and so would flatter the topics.
    afresh = {"random_state": seed, "init": "random", "verbose": False}
    settings = {name: afresh.get(name, value) for name, value in topics.settings.items()}
    del settings["model"]
    refit = kind(**settings).fit(X if topics.vocabulary_ is None else Corpus(X, topics.vocabulary_))
    order, _ = match_topics(topics.fitted, refit.components_)
    return topics.replace(fitted=refit.components_[order]).components_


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
