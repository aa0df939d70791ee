"""Time to equal quality: find the least work that gets each side to a target, then time it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from statistics import median
from time import perf_counter, sleep
from typing import Any, NamedTuple

REPEATS = 3
SLOW = 8  # seconds; a run that takes longer is timed once
PATIENCE = 2  # a peer is stopped once it has taken this many times as long as a quicker peer


@dataclass
class Runner:
    """`fit(n)` does a whole fit from scratch with n iterations; `most` is its converged n."""

    name: str
    fit: Callable[[int], Any]
    most: int
    favourite: bool = False  # raced first, so that slower peers can be stopped early
    trials: dict[int, tuple[float, float]] = field(default_factory=dict)  # n: (seconds, loss)


class Contest(NamedTuple):
    """Lower `loss` is better. Unless given, the target is the first peer's converged loss."""

    ours: Runner
    peers: list[Runner]
    loss: Callable[[Any], float]
    target: float | None = None
    slack: float = 0.0


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def trial(runner: Runner, n: int, loss: Callable[[Any], float]) -> tuple[float, float]:
    if n not in runner.trials:
        seconds, result = timed(lambda: runner.fit(n))
        runner.trials[n] = seconds, loss(result)
    return runner.trials[n]


def bracket(
    runner: Runner, loss: Callable[[Any], float], target: float, limit: float
) -> tuple[int, int | None]:
    """Return an n that falls short, and a larger one that reaches the target, if there is one.

    They are within 10% of each other, or a factor of 2 for a slow runner.
    """

    def reaches(n: int) -> bool:
        return n > 0 and trial(runner, n, loss)[1] <= target

    short, enough = 0, runner.most if limit == inf and runner.most in runner.trials else 1
    while not reaches(enough):
        if enough == runner.most or runner.trials[enough][0] > limit:
            return enough, None
        short, enough = enough, min(2 * enough, runner.most)
    while enough - short > max(1, 0.1 * enough):
        if short and runner.trials[short][0] > SLOW:
            break
        middle = (short + enough) // 2
        short, enough = (short, middle) if reaches(middle) else (middle, enough)
    return short, enough


def race(contest: Contest) -> dict[str, Any]:
    """Return the target, and each runner's iterations, median seconds and trials."""
    ours, peers, loss, target, slack = contest
    for runner in (ours, *peers):
        runner.fit(1)  # compilation is reported apart
    if target is None:
        target = trial(peers[0], peers[0].most, loss)[1] * (1 + slack)

    budgets: dict[str, int] = {}
    seconds: dict[str, list[float]] = {}
    quickest = inf
    for runner in (*sorted(peers, key=lambda peer: not peer.favourite), ours):
        limit = inf if runner is ours else PATIENCE * quickest
        short, enough = bracket(runner, loss, target, limit)
        if enough is not None:
            # What doubt the bracket leaves goes to the peer.
            budgets[runner.name] = enough if runner is ours else short + 1
            seconds[runner.name] = []
            if runner is not ours and short and runner.trials[short][0] > SLOW:
                seconds[runner.name] = [runner.trials[short][0]]
            quickest = min(quickest, runner.trials[enough][0])

    untimed = [runner for runner in (ours, *peers) if seconds.get(runner.name) == []]
    for runner in untimed * REPEATS:
        sleep(0.2)  # lets the last runner's threads stop spinning
        seconds[runner.name].append(timed(partial(runner.fit, budgets[runner.name]))[0])
    return {
        "target": target,
        "runners": {
            runner.name: {
                "iterations": budgets.get(runner.name),
                "seconds": median(seconds[runner.name]) if runner.name in seconds else None,
                "trials": [runner.trials[n] for n in sorted(runner.trials)],
            }
            for runner in (ours, *peers)
        },
    }
