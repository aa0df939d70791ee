"""One side of a race, and what it has scored after so many iterations and seconds."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from topiclab.core.arrays import Matrix

type Loss = Callable[[Any], float]
# It is told the iterations done, and how to get the topics so far.
type Checkpoint = Callable[[int, Callable[[], Matrix]], None]


class Trial(NamedTuple):
    seconds: float
    loss: float


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def ladder(most: int) -> list[int]:
    """Return the numbers of iterations worth trying: each is one, or 10%, more than the last."""
    rungs = [1]
    while rungs[-1] < most:
        rungs.append(min(most, rungs[-1] + max(1, rungs[-1] // 10)))
    return rungs


@dataclass
class Runner:
    """`fit(n)` does a whole fit from scratch with n iterations; `most` is its converged n.

    A slow peer also has `follow`, which makes one converged fit with checkpoints on the way.
    """

    name: str
    fit: Callable[[int], Any]
    most: int
    follow: Callable[[Checkpoint], Any] | None = None
    trials: dict[int, Trial] = field(default_factory=dict)
    checkpoints: dict[int, tuple[float, Matrix]] = field(default_factory=dict)

    def attempt(self, n: int, loss: Loss, limit: float) -> Trial:
        """Score n iterations or, if a followed fit passes `limit` seconds first, those done."""
        if self.follow and n not in self.trials and n not in self.checkpoints:
            with suppress(TimeoutError):
                self.follow(self._recorder(limit))
            n = min(n, max(self.checkpoints))
        if n not in self.trials or n in self.checkpoints:
            seconds, result = self.checkpoints.pop(n, None) or timed(partial(self.fit, n))
            self.trials[n] = Trial(seconds, loss(result))
        return self.trials[n]

    def _recorder(self, limit: float) -> Checkpoint:
        start, rungs = perf_counter(), ladder(self.most)

        def record(n: int, topics: Callable[[], Matrix]) -> None:
            nonlocal start
            if n in rungs:
                seconds = perf_counter() - start
                self.checkpoints[n] = seconds, np.array(topics(), float)
                start = perf_counter() - seconds  # the copying is off the clock
                if seconds > limit or n == self.most:
                    raise TimeoutError

        return record


def following(
    fit: Callable[[], Any], owner: Any, step: str, topics: Callable[..., Matrix], calls: int = 1
) -> Callable[[Checkpoint], None]:
    """Follow a fit in which an iteration is so many calls of the function `step` of `owner`.

    `topics` receives that function's arguments, after it has run.
    """

    def follow(checkpoint: Checkpoint) -> None:
        original, made = getattr(owner, step), count(1)

        def watched(*arguments: Any, **keywords: Any) -> Any:
            result = original(*arguments, **keywords)
            n, left_over = divmod(next(made), calls)
            if not left_over:
                checkpoint(n, partial(topics, *arguments))
            return result

        with patch.object(owner, step, watched):
            fit()

    return follow
