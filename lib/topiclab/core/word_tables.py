"""Show the rows of `components_` by their words, numbers and names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import Counts, Matrix, Vector, largest
from topiclab.core.validation import check_integer


class WordTables:
    """What a fitted model and a `Topics` both offer. Row i of `components_` is topic numbers[i]."""

    components_: Any
    vocabulary_: Any
    lexicon_: Any
    names_: Any

    @property
    def numbers(self) -> tuple[int, ...]:
        """The number of the topic in each row of `components_`, and each column of `transform`."""
        raise NotImplementedError

    @property
    def dropped(self) -> frozenset[int]:
        """The numbers of the topics that tables and plots leave out."""
        return frozenset()

    @property
    def shown(self) -> list[int]:
        """The rows of `components_` that tables and plots show."""
        return [i for i, k in enumerate(self.numbers) if k not in self.dropped]

    @property
    def topic_index(self) -> pd.Index:
        """The topics as tables show them: numbers, each followed by its name if it has one."""
        numbers = [self.numbers[i] for i in self.shown]
        named = [f"{k} {self.names_.get(k, '')}".strip() for k in numbers]
        return pd.Index(named if self.names_ else numbers, name="topic")

    def check_documents(self, X: Any) -> Counts | Matrix:
        """Return documents as a matrix with one column for each of the model's words."""
        raise NotImplementedError

    def top_words(self, n: int = 10) -> pd.DataFrame:
        """Return the n heaviest words of each topic, one topic a row.

        A model that was fitted on a bare matrix gives column numbers in place of words.
        """
        self.check_fitted()
        check_integer("n", n)
        return self.word_table(largest(self.components_, n))

    def word_table(self, columns: Matrix) -> pd.DataFrame:
        """Return column numbers, in a row for each row of `components_`, as a table of words."""
        table = pd.DataFrame(self.words_at(columns[self.shown]), self.topic_index)
        return table.rename_axis(columns="rank")

    def words_at(self, columns: Vector) -> Vector:
        """Return the words of some columns, or the same numbers if the model has no words."""
        return columns if self.vocabulary_ is None else self.vocabulary_[columns]

    def topic_of(self, word: str) -> int:
        """Return the number of the topic that gives `word` the most weight."""
        self.check_fitted()
        if self.vocabulary_ is None or word not in self.vocabulary_:
            raise KeyError(f"{word!r} is not in the vocabulary that this model was fitted on.")
        return self.numbers[np.argmax(self.components_[:, self.vocabulary_ == word])]

    def row_of(self, topic: Any) -> int:
        """Return a topic's row in `components_`, which is its column in `transform`."""
        if isinstance(topic, bool) or topic not in self.numbers:
            raise ValueError(f"There is no topic {topic!r}. The topics are {list(self.numbers)}.")
        return self.numbers.index(topic)

    def _names_with(self, names: Mapping[int, str]) -> dict[int, str]:
        self.check_fitted()
        together = dict(self.names_)
        for k, name in names.items():
            if not isinstance(name, str):
                raise ValueError(f"The name of topic {k!r} must be a text, got {name!r}.")
            together[self.numbers[self.row_of(k)]] = name.strip()
        return {k: name for k, name in together.items() if name}

    def check_fitted(self) -> None:
        """Raise if there is nothing to show yet."""
