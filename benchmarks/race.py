"""Time to equal quality: find the least work that gets each side to a target, then time it."""

from collections.abc import Callable, Mapping
from functools import partial
from math import inf
from statistics import median
from time import sleep
from typing import Any, NamedTuple

from benchmarks.runner import Loss, Runner, ladder, timed

SLOW = 6  # seconds; a run that takes longer is timed once
PATIENCE = 1.3  # a peer is stopped once it has taken this many times as long as a quicker peer


class Contest(NamedTuple):
    """Lower `loss` is better. Unless given, the target is the first peer's converged loss."""

    ours: Runner
    peers: list[Runner]
    loss: Loss
    target: float | None = None
    slack: float = 0.0


def bracket(runner: Runner, loss: Loss, target: float, limit: float) -> tuple[int, int] | None:
    """Return neighbouring rungs of the ladder: one that falls short, and one that gets there."""
    rungs = ladder(runner.most)
    while True:
        reached = [n for n, trial in runner.trials.items() if trial.loss <= target]
        enough = min(reached, default=inf)
        short = max((n for n in runner.trials if n < enough), default=0)
        between = [n for n in rungs if short < n < enough]
        if short and (short == runner.most or runner.trials[short].seconds > limit):
            return None
        if not between:
            return short, min(reached)
        if reached:
            runner.attempt(between[len(between) // 2], loss, limit)
        elif runner.follow:
            runner.attempt(runner.most, loss, limit)
        else:
            runner.attempt(max(n for n in between if n <= max(1, 2 * short)), loss, limit)


def time_in_turn(jobs: Mapping[str, Callable[[], Any]]) -> dict[str, float]:
    """Return each job's median of three runs, or of nine if they are all brief."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for repeat in range(9):
        if repeat >= 3 and max(map(min, seconds.values())) > 0.3:
            break
        for name, job in jobs.items():
            sleep(0.15)  # lets the last runner's threads stop spinning
            seconds[name].append(timed(job)[0])
    return {name: median(runs) for name, runs in seconds.items()}


def race(contest: Contest) -> dict[str, Any]:
    """Return the target, and each runner's iterations, seconds and trials."""
    ours, peers, loss, target, slack = contest
    ours.fit(1)  # compilation is reported apart
    quickest = inf
    if target is None:
        quickest, converged = peers[0].attempt(peers[0].most, loss, inf)
        target = converged * (1 + slack)

    budgets, seconds, jobs = {}, {}, {}
    for runner in (*peers, ours):
        if rungs := bracket(runner, loss, target, inf if runner is ours else PATIENCE * quickest):
            short, enough = rungs
            quickest = min(quickest, runner.trials[enough].seconds)
            # What doubt is left between the rungs goes to the peer.
            budgets[runner.name] = enough if runner is ours else short + 1
            once = runner.trials[short or enough].seconds
            if runner is not ours and once > SLOW:
                seconds[runner.name] = once
            else:
                jobs[runner.name] = partial(runner.fit, budgets[runner.name])
    seconds |= time_in_turn(jobs) if jobs else {}
    return {
        "target": target,
        "runners": {
            runner.name: {
                "iterations": budgets.get(runner.name),
                "seconds": seconds.get(runner.name),
                "trials": [(n, *runner.trials[n]) for n in sorted(runner.trials)],
            }
            for runner in (ours, *peers)
        },
    }
