"""Volumes in V dimensions, as natural logarithms, which never overflow (lecture 14)."""

import numpy as np
from scipy.special import gammaln

from topiclab.core.arrays import Vector


def log_cube_volume(V: int | Vector, side: float = 2.0) -> Vector:
    """Return log(side^V). The default cube just holds the ball of radius 1.

    >>> import numpy as np
    >>> import topiclab as tl
    >>> np.exp(tl.volumes.log_cube_volume([1, 2, 3])).round(2)
    array([2., 4., 8.])
    """
    _check(V, side)
    return np.multiply(V, np.log(side))


def log_ball_volume(V: int | Vector, radius: float = 1.0) -> Vector:
    """Return log(pi^(V/2) r^V / Gamma(V/2 + 1)).

    >>> import numpy as np
    >>> import topiclab as tl
    >>> np.exp(tl.volumes.log_ball_volume([1, 2, 3])).round(2)
    array([2.  , 3.14, 4.19])
    """
    _check(V, radius)
    return np.multiply(V, np.log(np.pi) / 2 + np.log(radius)) - gammaln(np.divide(V, 2) + 1)


def shell_share(V: int | Vector, thickness: float, radius: float = 1.0) -> Vector:
    """Return 1 - (1 - thickness / r)^V: the share of the ball that is near its surface.

    >>> import topiclab as tl
    >>> tl.volumes.shell_share([1, 2, 100], thickness=0.1).round(2)
    array([0.1 , 0.19, 1.  ])
    """
    _check(V, radius)
    if not 0 < thickness <= radius:
        raise ValueError(f"thickness must be above 0 and at most the radius, got {thickness}.")
    with np.errstate(divide="ignore"):
        return -np.expm1(np.multiply(V, np.log1p(-thickness / radius)))


def log_shell_volume(V: int | Vector, thickness: float, radius: float = 1.0) -> Vector:
    """Return the log of the volume that is within `thickness` of the ball's surface.

    >>> import numpy as np
    >>> import topiclab as tl
    >>> np.exp(tl.volumes.log_shell_volume([1, 2], thickness=0.5)).round(2)
    array([1.  , 2.36])
    """
    return log_ball_volume(V, radius) + np.log(shell_share(V, thickness, radius))


def _check(V: int | Vector, length: float) -> None:
    if not np.all(np.greater_equal(V, 1)):
        raise ValueError(f"The dimension must be at least 1, got {V}.")
    if not 0 < length < np.inf:
        raise ValueError(f"A radius or side must be positive, got {length}.")
