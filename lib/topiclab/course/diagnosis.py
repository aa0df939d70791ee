"""Judge what a student's function returned, and say why it is wrong."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topiclab.course.observer import Outcome, plain
from topiclab.course.problem import Case, Problem

FAULTS = {
    "library": "It calls {detail}. Write this one yourself, with NumPy and SciPy.",
    "loop": "It loops in Python over documents, words or nonzeros. Use whole-array operations.",
    "dense": "It builds a dense array as large as documents x words. Work on the nonzeros of X.",
    "changed": "It changes its input in place. Work on a copy: `a = a * b`, not `a *= b`.",
    "error": "It raised {detail}",
    "stopped": "{detail}",
}


class Verdict(NamedTuple):
    """`status` is "passed", "failed" or "not attempted". A verdict is true if it is a pass."""

    name: str
    status: str
    advice: str = ""
    evidence: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __str__(self) -> str:
        parts = f"{self.name}: {self.status}.", textwrap.fill(self.advice, 96), self.evidence
        return "\n".join(filter(None, parts))

    def _ipython_display_(self) -> None:
        """`check` has already printed it."""


def judge(problem: Problem, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Verdict:
    """Compare the outcomes with the right answers, and explain the first that differs."""
    if any(outcome.fault == "blank" for outcome in outcomes):
        return Verdict(problem.name, "not attempted")
    for case, outcome in zip(cases, outcomes, strict=True):
        if outcome.fault and outcome.fault != "error":
            return Verdict(
                problem.name, "failed", FAULTS[outcome.fault].format(detail=outcome.detail)
            )
        expected = _result(problem.answer, case)
        if outcome.fault or not _agree(problem, case, outcome.value, expected):
            error = FAULTS["error"].format(detail=outcome.detail) if outcome.fault else ""
            advice = _known_mistake(problem, cases, outcomes) or f"{case.advice} {error}".strip()
            advice = advice or _general_advice(outcome.value, expected, problem.view is None)
            return Verdict(
                problem.name, "failed", advice, _evidence(problem, case, outcome, expected)
            )
    return Verdict(problem.name, "passed")


def _result(function: Callable[..., Any], case: Case) -> Any:
    with np.errstate(all="ignore"):
        return plain(function(*deepcopy(case.arguments)))


def _known_mistake(problem: Problem, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> str:
    """Return the advice for a mistake that accounts for every ordinary case."""
    pairs = [
        (c, o.value) for c, o in zip(cases, outcomes, strict=True) if not (c.advice or c.large)
    ]

    def explains(function: Callable[..., Any]) -> bool:
        return all(_agree(problem, c, value, _result(function, c)) for c, value in pairs)

    if explains(problem.answer):
        return ""
    return next((advice for advice, wrong in problem.mistakes.items() if explains(wrong)), "")


def _agree(problem: Problem, case: Case, got: Any, expected: Any) -> bool:
    if _form(got) != _form(expected):
        return False
    if problem.view:
        try:
            with np.errstate(all="ignore"):
                got, expected = (plain(problem.view(v, *case.arguments)) for v in (got, expected))
        except ValueError, IndexError:  # too far from an answer to be summed up
            return False
    return _close(got, expected, problem.tolerance)


def _close(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    if _form(got) != _form(expected):
        return False
    if isinstance(expected, tuple):
        return all(_close(a, b, tolerance) for a, b in zip(got, expected, strict=True))
    if expected.dtype.kind == "U":
        return np.array_equal(got, expected)
    return np.allclose(got, expected, tolerance, tolerance, equal_nan=True)


def _form(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, tuple):
        return f"a tuple of {len(value)}: " + "; ".join(map(_form, value))
    kind = "text" if value.dtype.kind == "U" and value.size else "numbers"
    return f"{kind} of shape {value.shape}" if value.ndim else f"a single {kind.rstrip('s')}"


def _general_advice(got: Any, expected: Any, exact: bool) -> str:
    if got is None:
        return "It returns None. Is the `return` missing?"
    if isinstance(got, tuple) and isinstance(expected, tuple) and len(got) == len(expected):
        if _close(got[::-1], expected):
            return "The results are right, but in the wrong order."
        i = next((i for i in range(len(got)) if not _close(got[i], expected[i])), 0)
        return (
            f"Look at result {i + 1} of {len(got)}. {_general_advice(got[i], expected[i], exact)}"
        )
    if isinstance(got, np.ndarray) and got.ndim == 2 and _close(got.T, expected):
        return "The result is transposed. Documents are rows, and so are topics in beta."
    if _form(got) != _form(expected):
        return f"Expected {_form(expected)}, but got {_form(got)}."
    if got.dtype.kind == "f" and not np.isfinite(got).all():
        return "The result holds NaN or infinity. Look for 0 / 0, log(0) or an overflow."
    if got.dtype.kind == "f" and exact:
        if _close(-got, expected):
            return "The sign is reversed."
        if (
            got.ndim == 2
            and np.allclose(expected.sum(axis=1), 1)
            and not np.allclose(got.sum(axis=1), 1)
        ):
            columns = np.allclose(got.sum(axis=0), 1)
            return "Columns sum to 1, but rows should." if columns else "Each row should sum to 1."
        factor = (got * expected).sum() / max((expected**2).sum(), 1e-300)
        if np.count_nonzero(expected) > 1 and factor and _close(got / factor, expected):
            return f"Every entry is {factor:.4g} times what it should be. Is a factor missing?"
    return "The values differ. Work the input below by hand, and print each step of your code."


def _evidence(problem: Problem, case: Case, outcome: Outcome, expected: Any) -> str:
    names = inspect.signature(problem.answer).parameters
    shown = [*zip(names, case.arguments, strict=False)]
    shown.append(("one right answer" if problem.view else "expected", expected))
    shown += [] if outcome.fault else [("yours", outcome.value)]
    lines = (
        f"{name} = " + _brief(v).replace("\n", "\n" + " " * (len(name) + 3)) for name, v in shown
    )
    return "The smallest input that fails:\n" + textwrap.indent("\n".join(lines), "    ")


def _brief(value: Any) -> str:
    if isinstance(value, tuple):
        return "\n".join(map(_brief, value))
    if sparse.issparse(value):
        small = max(value.shape) < 20
        return f"sparse, shape {value.shape}" + (f"\n{_brief(value.toarray())}" if small else "")
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=4, suppress_small=True, threshold=60)
    return f"{value:.6g}" if isinstance(value, float) else textwrap.shorten(repr(value), 300)
