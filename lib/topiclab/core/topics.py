"""What a fit found: one value that every score, table, plot and report is made from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd

from topiclab.core.arrays import (
    FLOOR,
    Counts,
    Matrix,
    Vector,
    dense,
    distributions,
    normalize_rows,
    sum_rows_by,
)
from topiclab.core.documents import Passages, Rules, in_columns, words_of
from topiclab.core.folding import FoldIn
from topiclab.core.likelihood import perplexity_of
from topiclab.core.splits import split_tokens
from topiclab.core.threads import our_threads
from topiclab.core.validation import as_matrix, check_width, one_per_topic, tidy_sparse
from topiclab.core.word_tables import WordTables

# From counts, the fitted topics and their sizes, a rule gives each row a weight for each topic.
type Rule = Callable[[Counts, Matrix, Vector], Matrix]


class Topics(WordTables):
    """Distributions over words, and all that is needed to use them. It never changes.

    A topic model keeps one as `topics_`. Build one yourself to give the topics of any other tool
    our scores, plots and report. It answers to the same names as a fitted model.

    >>> import topiclab as tl
    >>> topics = tl.Topics([[8, 2, 0], [0, 1, 9], [0, 9, 1]], ["ship", "tax", "loan"])
    >>> topics.merge_topics([1, 2]).components_.round(2)
    array([[0.8, 0.2, 0. ],
           [0. , 0.5, 0.5]])

    Args:
        components: K x V probabilities, or counts; or a table that has the words as its columns.
        vocabulary: The word of each column.
        alpha: The prior under which new documents are folded in: one number, or K.
        sizes: How much of the text each topic has. By default, the sum of its row.
        lexicon: The `lexicon` of the Corpus that the topics were fitted on. With it, they take
            raw text.

    Attributes:
        fitted, sizes: The topics as they were fitted, before any merging, and their sizes.
        merged_into: For each fitted topic, the number of the topic that it is now part of.
        rule: How a document gets its weight for each fitted topic.
        settings: The model's class, under "model", and its parameters. Empty for other tools.
        choices: What `tl.find_topics` set aside and chose, if it made the fit.
    """

    fitted: Matrix
    sizes: Vector
    merged_into: tuple[int, ...]
    rule: Any
    _names: dict[int, str]
    _dropped: frozenset[int]
    _settings: dict[str, Any]
    _choices: dict[str, Any]

    def __init__(
        self,
        components: Any,
        vocabulary: Sequence[str] | Vector | None = None,
        *,
        alpha: float | Vector = 0.1,
        sizes: Vector | None = None,
        lexicon: Rules | None = None,
    ) -> None:
        weights = dense(as_matrix(components, "Topics", nonnegative=True))
        K, V = weights.shape
        if not weights.any(axis=1).all():
            raise ValueError(f"Topic {weights.any(axis=1).argmin()} has no weight on any word.")
        words = words_of(components)
        if vocabulary is not None:
            if words is not None and list(words) != list(vocabulary):
                raise ValueError("The table's columns are already words, and vocabulary differs.")
            words = _as_words(vocabulary, V)
        self._set(
            fitted=distributions(weights),
            sizes=weights.sum(axis=1)
            if sizes is None
            else one_per_topic("sizes", sizes, K, zero_ok=True),
            merged_into=tuple(range(K)),
            rule=FoldIn(one_per_topic("alpha", alpha, K)),
            vocabulary_=words,
            lexicon_=lexicon,
            _names={},
            _dropped=frozenset(),
            _settings={},
            _choices={},
        )

    @property
    def components_(self) -> Matrix:
        """Each topic's distribution over words. Those of merged topics are averaged by size."""
        if len(self.numbers) == len(self.fitted):
            return self.fitted
        sizes = np.maximum(self.sizes, FLOOR)
        return self.add_merged(self.fitted.T * sizes).T / self.add_merged(sizes)[:, None]

    @property
    def names_(self) -> dict[int, str]:
        return dict(self._names)

    @property
    def settings(self) -> dict[str, Any]:
        return deepcopy(self._settings)

    @property
    def choices(self) -> dict[str, Any]:
        return deepcopy(self._choices)

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.merged_into)))

    @property
    def dropped(self) -> frozenset[int]:
        return self._dropped

    def transform(self, X: Any) -> Matrix:
        """Return the proportions of each document or raw text. An empty one gets the prior's."""
        return self.proportions(X)[0]

    def proportions(self, X: Any) -> tuple[Matrix, Vector]:
        """Return theta, and the number of each document's tokens that the topics know.

        A text that the counting rules cut into passages gets their mean, weighted by length.
        """
        counts, source = self.passages(X)
        with our_threads():
            weights, lengths = self.weights(counts), counts.sum(axis=1)
        theta = normalize_rows(weights)
        if source is None:
            return theta, lengths
        tokens = sum_rows_by(theta * np.maximum(lengths, FLOOR)[:, None], source, source[-1] + 1)
        return normalize_rows(tokens), np.bincount(source, lengths)

    def weights(self, counts: Counts) -> Matrix:
        """Apply the rule to a clean matrix, and add up the weights of merged topics."""
        return self.add_merged(self.rule(counts, self.fitted, self.sizes))

    def score(self, X: Any, random_state: int = 0) -> float:
        """Return minus the log of `tl.perplexity`, so that higher is better."""
        observed, held_out = split_tokens(self.passages(X).counts, 0.5, random_state)
        return -float(np.log(perplexity_of(held_out, self.transform(observed), self.components_)))

    def passages(self, X: Any) -> Passages:
        """Return documents as counts of the topics' words, with long texts cut as in the fit."""
        counts, source = in_columns(X, self.vocabulary_, self.lexicon_)
        name = self._settings.get("model", "Topics")
        counts = tidy_sparse(as_matrix(counts, name, nonnegative=True))
        check_width(counts, self.fitted.shape[1], name)
        return Passages(counts, source)

    def check_documents(self, X: Any) -> Counts:
        return self.passages(X).joined()

    def name_topics(self, names: Mapping[int, str]) -> Self:
        """Return a copy with topics named by number. An empty name removes one."""
        return self.replace(_names=self._names_with(names))

    def merge_topics(self, topics: Iterable[int]) -> Self:
        """Return a copy in which these topics are one, with the place and number of the first.

        It has the first name among them, and is dropped only if they all were.
        """
        members = self._listed(topics)
        if len(members) < 2:
            raise ValueError(f"Merging takes two topics or more, got {members}.")
        first, *others = members
        names = {k: name for k, name in self._names.items() if k not in others}
        if named := [self._names[k] for k in members if k in self._names]:
            names[first] = named[0]
        return self.replace(
            merged_into=tuple(first if k in others else k for k in self.merged_into),
            _names=names,
            _dropped=self._dropped - set(others if self._dropped >= set(members) else members),
        )

    def drop_topics(self, topics: Iterable[int]) -> Self:
        """Return a copy that shows these topics nowhere. They keep their tokens and columns."""
        dropped = self._dropped | set(self._listed(topics))
        if len(dropped) == len(self.numbers):
            raise ValueError("That would drop every topic.")
        return self.replace(_dropped=dropped)

    def add_merged(self, per_fitted: Matrix) -> Matrix:
        """Turn a last axis with a place for each fitted topic into one for each of `numbers`."""
        if len(self.numbers) == len(self.fitted):
            return per_fitted
        rows = np.searchsorted(self.numbers, self.merged_into)
        return sum_rows_by(per_fitted.T, rows, len(self.numbers)).T

    def replace(self, **parts: Any) -> Self:
        """Return a copy with other values for some attributes. This is for the models' use."""
        changed = copy(self)
        changed._set(**parts)
        return changed

    def _listed(self, topics: Iterable[int]) -> list[int]:
        if not isinstance(topics, Iterable):
            raise TypeError(f"Expected a list of topics' numbers, as in [3, 7], got {topics!r}.")
        return list(dict.fromkeys(self.numbers[self.row_of(k)] for k in topics))

    def _set(self, **parts: Any) -> None:
        vars(self).update({name: _read_only(value) for name, value in parts.items()})

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("Topics never change. Their methods return an edited copy.")

    def __repr__(self) -> str:
        dropped = f", {len(self.dropped)} dropped" if self.dropped else ""
        return f"Topics({len(self.numbers)} topics{dropped}, {self.fitted.shape[1]:,} words)"


def _read_only(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.copy()
        value.flags.writeable = False
    return value


def _as_words(vocabulary: Any, V: int) -> Vector:
    if isinstance(vocabulary, Mapping | set):
        raise TypeError("vocabulary must be a list of words, in the order of the columns.")
    words = pd.Index(list(vocabulary), dtype=object).astype(str)
    if len(words) != V or words.has_duplicates:
        raise ValueError(
            f"components has {V} columns, so vocabulary needs {V} distinct words; it has "
            f"{words.nunique()}. Each topic must be a row."
        )
    return words.to_numpy(dtype=object)
