"""The scikit-learn estimator that every model extends."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
from threadpoolctl import ThreadpoolController

from topiclab.core.arrays import Counts, Matrix, largest
from topiclab.core.validation import (
    HasWords,
    align_columns,
    check_integer,
    check_number,
    refuse_text,
    tidy_sparse,
)


class Model(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Checks input and remembers words, so that a model's own file holds only its mathematics.

    A model writes `_fit` and `_transform`, and both receive a clean float64 matrix.

    Attributes:
        components_: One row per topic or component, one column per word.
        vocabulary_: The word of each column, or None if the model was fitted on a bare matrix.
    """

    components_: Matrix
    n_components: int
    _nonnegative: ClassVar[bool] = False  # refuse negative input
    _always_sparse: ClassVar[bool] = False  # hand dense input over as CSR

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the model to a Corpus, sparse matrix or array whose rows are documents."""
        self._check_settings()
        words = np.asarray(X.vocabulary) if isinstance(X, HasWords) else None
        X = self._check_matrix(X, reset=True)
        if not (X.nnz if sparse.issparse(X) else X.any()):
            raise ValueError("X is all zeros: every document is empty, so there is nothing to fit.")
        with one_blas_thread():
            self._fit(X)
        self.vocabulary_ = words
        return self

    def transform(self, X: Any) -> Matrix:
        """Describe each document by K numbers. A row's result depends on that row alone."""
        X = self.check_documents(X)
        with one_blas_thread():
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
        columns = largest(self.components_, n)
        table = pd.DataFrame(columns if self.vocabulary_ is None else self.vocabulary_[columns])
        return table.rename_axis(index="topic", columns="rank")

    def topic_of(self, word: str) -> int:
        """Return the number of the topic that gives `word` the most weight."""
        check_is_fitted(self, "vocabulary_")
        if self.vocabulary_ is None or word not in self.vocabulary_:
            raise KeyError(f"{word!r} is not in the vocabulary that this model was fitted on.")
        return int(self.components_[:, self.vocabulary_ == word].argmax())

    def _fit(self, X: Counts) -> None:
        raise NotImplementedError

    def _transform(self, X: Counts) -> Matrix:
        raise NotImplementedError

    def _check_settings(self) -> None:
        settings = self.get_params()
        for name in settings.keys() & {"n_components", "max_iter", "n_init"}:
            check_integer(name, settings[name])
        if "tol" in settings:
            check_number("tol", settings["tol"], zero_ok=True)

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


def one_blas_thread() -> AbstractContextManager:
    """Leave the cores to our kernels: BLAS threads spin while idle, and reorder sums."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
