"""The CX decomposition, which chooses words by their leverage scores (lecture 16).

Mahoney and Drineas (2009), "CUR matrix decompositions for improved data analysis".
"""

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed, Vector, largest
from topiclab.core.validation import check_integer
from topiclab.factorization.lsi import LSI
from topiclab.reduction.column_selection import ColumnSelection


def leverage_scores(Qt: Matrix) -> Vector:
    """Return each word's mean squared entry in the leading singular vectors. They sum to 1."""
    return (Qt**2).mean(axis=0)


class CX(ColumnSelection):
    """Keeps the words that the leading singular vectors lean on.

    >>> import topiclab as tl
    >>> tl.CX(2).fit(tl.datasets.toy()).words_.tolist()
    ['sea', 'tax']

    Args:
        n_components: K, the number of words.
        rank: The number of singular vectors that the scores come from; by default K.
        sample: Draw words in proportion to their scores, without replacement, as the theory
            does. By default the highest scores are taken, which does better on text.

    Attributes:
        words_, columns_, error_: See `ColumnSelection`.
        leverage_: Every word's score.
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        rank: int | None = None,
        sample: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.n_components = n_components
        self.rank = rank
        self.sample = sample
        self.random_state = random_state

    def _choose(self, X: Counts) -> Vector:
        rank = self.n_components if self.rank is None else self.rank
        check_integer("rank", rank)
        if rank > min(X.shape):
            raise ValueError(f"rank={rank} is more than the shorter side of X, {min(X.shape)}.")
        rng = np.random.default_rng(self.random_state)
        svd = LSI(rank, random_state=rng).fit(X)
        real = svd.singular_values_ > 1e-6 * svd.singular_values_[0]  # the rest point anywhere
        self.leverage_ = leverage_scores(svd.components_[real])
        # Ranking score / Exponential(1) is the same as drawing without replacement.
        luck = rng.exponential(size=X.shape[1]) if self.sample else 1
        return largest(self.leverage_ / luck, self.n_components)
