"""Random projection, which keeps every distance without looking at the data (lecture 15).

Achlioptas (2003), "Database-friendly random projections".
"""

from collections.abc import Callable

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Seed
from topiclab.core.base import Model
from topiclab.core.kernels import matmul
from topiclab.core.validation import check_choice, check_integer, check_number

# Each kind draws entries of mean 0 and variance 1. The last two roll a die with these faces.
_SIGN, _SPARSE = np.array([-1.0, 1]), np.sqrt(3) * np.array([-1, 0, 0, 0, 0, 1])
KINDS: dict[str, Callable[[np.random.Generator, tuple[int, int]], Matrix]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "sign": lambda rng, shape: _SIGN[rng.integers(2, size=shape, dtype=np.uint8)],
    "sparse": lambda rng, shape: _SPARSE[rng.integers(6, size=shape, dtype=np.uint8)],
}


def jl_dimension(n_points: int, eps: float, b: float = 1.0) -> int:
    """Return the least K >= (4 + 2 b) ln D / (eps^2 / 2 - eps^3 / 3), for D points.

    With probability at least 1 - D^-b, a projection to K dimensions then keeps every squared
    distance within a factor 1 +- eps. K does not depend on V, and may well exceed it.

    >>> import topiclab as tl
    >>> tl.jl_dimension(1000, eps=0.5)
    498
    """
    check_integer("n_points", n_points, least=2)
    check_number("b", b, zero_ok=True)
    if not 0 < eps < 1:
        raise ValueError(f"eps must be between 0 and 1, got {eps}.")
    return int(np.ceil((4 + 2 * b) * np.log(n_points) / (eps**2 / 2 - eps**3 / 3)))


class RandomProjection(Model):
    """Multiplies by a random matrix whose entries have mean 0 and variance 1 / K.

    >>> import topiclab as tl
    >>> model = tl.RandomProjection(4, kind="sign", random_state=0)
    >>> abs(model.fit_transform([[2, 0, 0]]))
    array([[1., 1., 1., 1.]])

    Args:
        n_components: K. `jl_dimension` gives one that is sure to be enough.
        kind: "gaussian"; "sign" for entries of +-1 / sqrt(K); or "sparse" for sqrt(3 / K) times
            -1, 0 or 1, with probabilities 1/6, 2/3 and 1/6.
    """

    def __init__(
        self, n_components: int = 100, *, kind: str = "gaussian", random_state: Seed = None
    ) -> None:
        self.n_components = n_components
        self.kind = kind
        self.random_state = random_state

    def _fit(self, X: Counts) -> None:
        check_choice("kind", self.kind, KINDS)
        K, rng = self.n_components, np.random.default_rng(self.random_state)
        self.components_ = KINDS[self.kind](rng, (X.shape[1], K)).T
        self.components_ /= np.sqrt(K)

    def _transform(self, X: Counts) -> Matrix:
        return matmul(X, self.components_.T)
