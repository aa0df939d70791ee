"""The one loop that runs every iterative model."""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from topiclab.core.arrays import Counts, Matrix, row_sums
from topiclab.core.base import Model
from topiclab.core.progress import with_progress
from topiclab.core.validation import check_number

# An algorithm is a generator: after each iteration it yields its state and its objective.
type Steps[State] = Iterator[tuple[State, float]]


class IterativeModel(Model):
    """A model that is fitted by repeating a step until its objective settles.

    Attributes:
        history_: The objective after each iteration.
        n_iter_: The number of iterations taken.
    """

    max_iter: int
    tol: Any
    verbose: bool

    def _tolerance(self) -> float:
        check_number("tol", self.tol, zero_ok=True)
        return self.tol

    def _iterate[State](self, steps: Steps[State], min_iter: int = 1) -> State:
        """Run until the objective changes by less than `tol` times its size.

        `min_iter` carries a fit across the plateau that often comes before two topics part.
        With a tolerance of 0 there are exactly `max_iter` iterations.
        """
        tol = self._tolerance()
        name = type(self).__name__
        history: list[float] = []
        for state, objective in with_progress(islice(steps, self.max_iter), name, self.verbose):  # noqa: B007
            history.append(float(objective))
            if len(history) >= min_iter and _has_settled(history, tol):
                break
        if tol > 0 and len(history) == self.max_iter and not _has_settled(history, tol):
            message = f"{name} had not converged after max_iter={self.max_iter} iterations."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.history_, self.n_iter_ = history, len(history)
        return state


def _has_settled(history: list[float], tol: float) -> bool:
    # The second term ends a fit whose loss shrinks geometrically towards zero.
    size = max(abs(history[-1]), tol * abs(history[0]))
    last_two_changes = np.abs(np.diff(history[-3:]))
    return tol > 0 and len(history) >= 3 and last_two_changes.max() <= tol * size


def settle_rows(
    update: Callable[[Counts, Matrix], Matrix],
    X: Counts | Matrix,
    start: Matrix,
    max_iter: int = 200,
    tol: float = 1e-3,
) -> Matrix:
    """Repeat `rows = update(X, rows)` until each row moves by less than `tol` times its sum.

    A row is set aside as soon as it has settled, which saves work and keeps its result
    independent of the other rows.
    """
    result, rows = start.copy(), start
    place = np.arange(len(start))
    moving = np.ones(len(start), dtype=bool)
    for _ in range(max_iter):
        rows, previous = update(X, rows), rows
        settled = moving & (row_sums(np.abs(rows - previous)) <= tol * row_sums(np.abs(rows)))
        result[place[settled]] = rows[settled]
        moving &= ~settled
        if not moving.any():
            break
        if moving.mean() < 0.75:  # copying X is worth it only once many rows have settled
            X, rows, place, moving = X[moving], rows[moving], place[moving], moving[moving]
    result[place[moving]] = rows[moving]
    return result


def after[State](n: int, steps: Steps[State]) -> tuple[State, float]:
    """Return what an algorithm yields after exactly n iterations."""
    return next(islice(steps, n - 1, None))
