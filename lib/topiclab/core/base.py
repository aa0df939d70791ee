"""The scikit-learn estimator that every model extends."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.documents import HasTexts, Rules, in_columns, words_of
from topiclab.core.threads import our_threads
from topiclab.core.validation import as_matrix, check_integer, check_width, tidy_sparse
from topiclab.core.word_tables import WordTables


class Model(WordTables, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Checks input and remembers words, so that a model's own file holds only its mathematics.

    A model writes `_fit` and `_transform`, and both receive a clean float64 matrix.

    Attributes:
        components_: One row per topic or component, one column per word.
        vocabulary_: The word of each column, or None if the model was fitted on a bare matrix.
        lexicon_: The rules that its text was counted by, or None if they are not known.
        names_: The names that topics have been given, by number.
    """

    n_components: int
    _nonnegative: ClassVar[bool] = False  # refuse negative input
    _always_sparse: ClassVar[bool] = False  # hand dense input over as CSR

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the model to a Corpus, matrix or table of counts whose rows are documents."""
        with self._fitting(X) as matrix:
            self._fit(matrix)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        """Return `fit(X).transform(X)`, checking X only once."""
        with self._fitting(X) as matrix:
            self._fit(matrix)
            return self._transform(matrix)

    def transform(self, X: Any) -> Matrix:
        """Describe each document or raw text by K numbers, which depend on it alone."""
        X = self.check_documents(X)
        with our_threads():
            return self._transform(X)

    def check_documents(self, X: Any) -> Counts | Matrix:
        """Return documents as a matrix with one column for each of the model's words."""
        self.check_fitted()
        X = self._check_matrix(in_columns(X, self.vocabulary_, self.lexicon_).joined())
        check_width(X, self.n_features_in_, type(self).__name__)
        return X

    def name_topics(self, names: Mapping[int, str]) -> Self:
        """Name topics by number, for every table and plot. An empty name removes one."""
        self.names_ = self._names_with(names)
        return self

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(range(self._n_features_out))

    @contextmanager
    def _fitting(self, X: Any) -> Iterator[Counts]:
        """Start a fit afresh. If it fails or is interrupted, the model stays as it was."""
        before = dict(vars(self))
        try:
            self._check_settings()
            words, matrix = words_of(X), self._check_matrix(X)
            if not (matrix.any() if isinstance(matrix, np.ndarray) else matrix.nnz):
                raise ValueError(
                    "X is all zeros: every document is empty, so nothing can be fitted."
                )
            self.n_features_in_ = matrix.shape[1]
            self._begin(words, X.rules if isinstance(X, HasTexts) else None)
            with our_threads():
                yield matrix
        except BaseException:
            self.__dict__ = before
            raise

    def _begin(self, vocabulary: Vector | None, lexicon: Rules | None) -> None:
        self.vocabulary_, self.lexicon_, self.names_ = vocabulary, lexicon, {}

    def _fit(self, X: Counts) -> None:
        raise NotImplementedError

    def _transform(self, X: Counts) -> Matrix:
        raise NotImplementedError

    def check_fitted(self) -> None:
        check_is_fitted(self, "n_features_in_")

    def _check_settings(self) -> None:
        settings = self.get_params()
        for name in settings.keys() & {"n_components", "max_iter"}:
            check_integer(name, settings[name])

    def _check_matrix(self, X: Any) -> Counts | Matrix:
        X = as_matrix(X, type(self).__name__, self._nonnegative)
        return tidy_sparse(X) if self._always_sparse else X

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

    components_: Any

    def inverse_transform(self, W: Matrix) -> Matrix:
        """Return the dense rows that W stands for, W H."""
        check_is_fitted(self, "n_features_in_")
        return np.asarray(W) @ self.components_
