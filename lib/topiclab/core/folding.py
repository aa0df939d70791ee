"""Give a new document its proportions, with the topics held fixed (lectures 8 and 12)."""

from dataclasses import dataclass

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, distributions
from topiclab.core.fitting import settle_rows
from topiclab.core.kernels import count_ratio, matmul


def fold_in(X: Counts, beta: Matrix, alpha: Vector | float = 0.0, tau: float = 1.0) -> Matrix:
    """Repeat EM's step for theta alone, adding alpha to each topic's count.

    With R = X / (theta beta):   theta  in proportion to  theta * (R beta^T) + alpha
    """

    def update(X: Counts, theta: Matrix) -> Matrix:
        t = theta if tau == 1 else theta**tau
        return distributions(t * matmul(count_ratio(X, t, b), b.T) + alpha)

    b = np.asfortranarray(beta**tau)
    return settle_rows(update, X, np.full((X.shape[0], len(beta)), 1 / len(beta)))


@dataclass(frozen=True, eq=False)
class FoldIn:
    """The rule that folds in under the prior alpha, multiplied by `caution`."""

    alpha: Vector
    caution: float = 1.0

    def __call__(self, X: Counts, beta: Matrix, sizes: Vector) -> Matrix:
        return fold_in(X, beta, self.caution * self.alpha)
