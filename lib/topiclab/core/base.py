"""The scikit-learn estimator that every model extends."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from topiclab.core.arrays import Counts, Matrix, largest
from topiclab.core.threads import our_threads
from topiclab.core.validation import (
    HasWords,
    align_columns,
    check_integer,
    refuse_text,
    tidy_sparse,
)


class Model(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Checks input and remembers words, so that a model's own file holds only its mathematics.

    A model writes `_fit` and `_transform`, and both receive a clean float64 matrix.

    Attributes:
        components_: One row per topic or component, one column per word.
        vocabulary_: The word of each column, or None if the model was fitted on a bare matrix.
        names_: The names that topics have been given, by number.
    """

    components_: Matrix
    names_: dict[int, str]
    n_components: int
    _nonnegative: ClassVar[bool] = False  # refuse negative input
    _always_sparse: ClassVar[bool] = False  # hand dense input over as CSR

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the model to a Corpus, sparse matrix or array whose rows are documents."""
        with self._fitting(X) as matrix:
            self._fit(matrix)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        """Return `fit(X).transform(X)`, checking X only once."""
        with self._fitting(X) as matrix:
            self._fit(matrix)
            return self._transform(matrix)

    def transform(self, X: Any) -> Matrix:
        """Describe each document by K numbers. A row's result depends on that row alone."""
        X = self.check_documents(X)
        with our_threads():
            return self._transform(X)

    def check_documents(self, X: Any) -> Counts | Matrix:
        """Return new documents as a matrix with this model's columns, matching a Corpus by word."""
        check_is_fitted(self, "vocabulary_")
        if isinstance(X, HasWords) and self.vocabulary_ is not None:
            X = align_columns(X.counts, X.vocabulary, self.vocabulary_)
        return self._check_matrix(X, reset=False)

    def top_words(self, n: int = 10) -> pd.DataFrame:
        """Return the n heaviest words of each topic, one topic a row.

        A model that was fitted on a bare matrix gives column numbers in place of words.
        """
        check_is_fitted(self, "vocabulary_")
        check_integer("n", n)
        return self.word_table(largest(self.components_, n))

    def word_table(self, columns: Matrix) -> pd.DataFrame:
        """Return a K x n array of column numbers as a table of words."""
        table = pd.DataFrame(columns if self.vocabulary_ is None else self.vocabulary_[columns])
        return table.set_axis(self.topic_index).rename_axis(columns="rank")

    def name_topics(self, names: Mapping[int, str]) -> Self:
        """Name topics by number, for every table and plot. An empty name removes one."""
        check_is_fitted(self, "vocabulary_")
        for k, name in names.items():
            if k not in range(self._n_features_out) or not isinstance(name, str):
                last = self._n_features_out - 1
                raise ValueError(f"Expected a topic from 0 to {last} and a text: {k!r}, {name!r}.")
        merged = {**self.names_, **{int(k): name.strip() for k, name in names.items()}}
        self.names_ = {k: name for k, name in merged.items() if name}
        return self

    @property
    def topic_index(self) -> pd.Index:
        """The topics as tables show them: numbers, each followed by its name if it has one."""
        numbers = range(self._n_features_out)
        named = [f"{k} {self.names_.get(k, '')}".strip() for k in numbers]
        return pd.Index(named if self.names_ else numbers, name="topic")

    def topic_of(self, word: str) -> int:
        """Return the number of the topic that gives `word` the most weight."""
        check_is_fitted(self, "vocabulary_")
        if self.vocabulary_ is None or word not in self.vocabulary_:
            raise KeyError(f"{word!r} is not in the vocabulary that this model was fitted on.")
        return int(self.components_[:, self.vocabulary_ == word].argmax())

    @contextmanager
    def _fitting(self, X: Any) -> Iterator[Counts]:
        """Start a fit afresh. If it fails or is interrupted, the model stays as it was."""
        before = dict(vars(self))
        try:
            self._check_settings()
            self.vocabulary_ = np.asarray(X.vocabulary) if isinstance(X, HasWords) else None
            self.names_ = {}
            X = self._check_matrix(X, reset=True)
            if not (X.nnz if sparse.issparse(X) else X.any()):
                raise ValueError(
                    "X is all zeros: every document is empty, so nothing can be fitted."
                )
            with our_threads():
                yield X
        except BaseException:
            self.__dict__ = before
            raise

    def _fit(self, X: Counts) -> None:
        raise NotImplementedError

    def _transform(self, X: Counts) -> Matrix:
        raise NotImplementedError

    def _check_settings(self) -> None:
        settings = self.get_params()
        for name in settings.keys() & {"n_components", "max_iter"}:
            check_integer(name, settings[name])

    def _check_matrix(self, X: Any, reset: bool) -> Counts | Matrix:
        refuse_text(X)
        X = X.counts if isinstance(X, HasWords) else X
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64)
        if self._nonnegative:
            check_non_negative(X, type(self).__name__)
        return tidy_sparse(X) if self._always_sparse or sparse.issparse(X) else X

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self._nonnegative
        return tags


class Factorization:
    """A model whose `transform` and `components_` are the W and H of X = W H."""

    components_: Matrix

    def inverse_transform(self, W: Matrix) -> Matrix:
        """Return the dense rows that W stands for, W H."""
        check_is_fitted(self, "vocabulary_")
        return np.asarray(W) @ self.components_
