"""`tl.check`: run a student's function on fresh inputs, and say what is wrong with it."""

import os
import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from topiclab.course import problems
from topiclab.course.diagnosis import Verdict, judge
from topiclab.course.observer import observe
from topiclab.course.problem import Problem


@cache
def course_problems() -> dict[str, list[Problem]]:
    """Return the problems of each exercise, by its two-digit number."""
    names = sorted(m.name for m in pkgutil.iter_modules(problems.__path__) if m.name[:2] == "ex")
    return {name[2:4]: import_module(f"{problems.__name__}.{name}").PROBLEMS for name in names}


def find_problem(name: str) -> Problem:
    for exercise in course_problems().values():
        for problem in exercise:
            if problem.name == name:
                return problem
    raise ValueError(f"No problem is called {name!r}. Keep the name that the exercise gave it.")


def assess(function: Callable[..., Any], problem: Problem, seed: int | None = None) -> Verdict:
    """Return the verdict on a function, without printing it."""
    cases = problem.cases(np.random.default_rng(seed))
    outcomes = [observe(function, c.arguments, problem.library, c.large) for c in cases]
    return judge(problem, cases, outcomes)


def check(function: Callable[..., Any], problem: Problem | None = None) -> Verdict:
    """Print whether an exercise's function is right and, if not, why. The result is true if so.

    `problem` is for a teacher's own problems; the course's are found by the function's name.

    >>> import topiclab as tl
    >>> def word_frequencies(X):
    ...     return X
    >>> bool(tl.check(word_frequencies))  # doctest: +ELLIPSIS
    word_frequencies: ...
    False
    """
    if not callable(function):
        raise TypeError("Pass the function itself, as in tl.check(f), and not its result f(...).")
    verdict = assess(function, problem or find_problem(getattr(function, "__name__", "")))
    print(verdict)
    if not verdict and os.environ.get("NBGRADER_EXECUTION"):  # there, only an error loses marks
        raise AssertionError(str(verdict))
    return verdict
