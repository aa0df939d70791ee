"""What the methods that keep real words share: X = C H, C being K columns of X (lecture 16)."""

from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, dense, squared_lengths
from topiclab.core.base import Factorization, Model
from topiclab.core.kernels import matmul
from topiclab.core.validation import check_at_most


def rebuild_from(X: Counts | Matrix, columns: Vector) -> tuple[Matrix, float]:
    """Return the least-squares H = (C^T C)^+ C^T X, and its error |X - C H|^2."""
    CtX = matmul(X.T, dense(X[:, columns])).T
    H = np.linalg.pinv(CtX[:, columns], hermitian=True) @ CtX
    return H, max(float(squared_lengths(X).sum() - (CtX * H).sum()), 0)


class ColumnSelection(Factorization, Model):
    """`transform` returns C, the chosen columns, and `components_` is H.

    Attributes:
        columns_: The chosen columns, best first.
        error_: |X - C H|^2 on the training rows.
    """

    @property
    def words_(self) -> Vector:
        """The chosen words; their column numbers if the model was fitted on a bare matrix."""
        return self.words_at(self.columns_)

    def get_feature_names_out(self, input_features: Any = None) -> Vector:
        """Name each output column by its word."""
        numbered = super().get_feature_names_out(input_features)
        names = self.vocabulary_ if input_features is None else input_features
        return numbered if names is None else np.asarray(names, dtype=object)[self.columns_]

    def _choose(self, X: Counts) -> Vector:
        raise NotImplementedError

    def _fit(self, X: Counts) -> None:
        check_at_most(self.n_components, X.shape, "rows", "columns")
        self.columns_ = self._choose(X)
        self.components_, self.error_ = rebuild_from(X, self.columns_)

    def _transform(self, X: Counts) -> Matrix:
        return dense(X[:, self.columns_])
