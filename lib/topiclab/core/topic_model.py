"""The estimator whose fit leaves a `Topics`."""

from collections.abc import Iterable, Mapping
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.base import Model
from topiclab.core.documents import Rules
from topiclab.core.topics import Rule, Topics


class TopicModel(Model):
    """A model that writes only `_fit`, and ends it with `_found`. All else reads from `topics_`."""

    topics_: Topics
    _nonnegative = _always_sparse = True

    def transform(self, X: Any) -> Matrix:
        """Return the proportions of each document or raw text, which depend on it alone."""
        return topics_of(self).transform(X)

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the log of `tl.perplexity`. `GridSearchCV` looks for the highest."""
        return topics_of(self).score(X)

    def name_topics(self, names: Mapping[int, str]) -> Self:
        """Name topics by number, for every table and plot. An empty name removes one."""
        self.topics_ = topics_of(self).name_topics(names)
        return self

    def merge_topics(self, topics: Iterable[int]) -> Self:
        """Return a copy in which these topics are one, with the place and number of the first."""
        return self._copy_with(topics_of(self).merge_topics(topics))

    def drop_topics(self, topics: Iterable[int]) -> Self:
        """Return a copy that shows these topics nowhere. They keep their tokens and columns."""
        return self._copy_with(topics_of(self).drop_topics(topics))

    def get_feature_names_out(self, input_features: Any = None) -> Vector:
        """Name each column of `transform` by its topic's number."""
        super().get_feature_names_out(input_features)  # checks them
        return np.array([f"{type(self).__name__.lower()}{k}" for k in self.numbers], dtype=object)

    @property
    def components_(self) -> Matrix:
        return self.topics_.components_

    @property
    def vocabulary_(self) -> Vector | None:
        return self.topics_.vocabulary_

    @property
    def lexicon_(self) -> Rules | None:
        return self.topics_.lexicon_

    @property
    def names_(self) -> dict[int, str]:
        return self.topics_.names_

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.topics_.numbers

    @property
    def dropped(self) -> frozenset[int]:
        return self.topics_.dropped

    def _begin(self, vocabulary: Vector | None, lexicon: Rules | None) -> None:
        """Hold the words and settings, with flat topics that stand in until `_found`."""
        settings = {"model": type(self).__name__, **deepcopy(self.get_params())}
        flat = Topics(np.ones((1, self.n_features_in_)), lexicon=lexicon)
        self.topics_ = flat.replace(
            vocabulary_=vocabulary,
            merged_into=tuple(range(settings.get("n_components", 1))),
            _settings=settings,
        )

    def _found(self, beta: Matrix, sizes: Vector, rule: Rule) -> None:
        """Keep the fitted topics, how much of the text each has, and the rule for a document."""
        self.topics_ = self.topics_.replace(fitted=beta, sizes=sizes, rule=rule)

    def _transform(self, X: Counts) -> Matrix:
        return self.topics_.transform(X)

    def _copy_with(self, topics: Topics) -> Self:
        edited = copy(self)
        edited.topics_ = topics
        return edited


type HasTopics = TopicModel | Topics


def topics_of(model: Any) -> Topics:
    """Return the Topics that a model found, or that it is."""
    if isinstance(model, Topics):
        return model
    if not isinstance(model, TopicModel):
        raise TypeError(
            f"{type(model).__name__} gives no probabilities of words. Pass one of topiclab's topic "
            "models, or tl.Topics(components, vocabulary)."
        )
    model.check_fitted()
    return model.topics_
