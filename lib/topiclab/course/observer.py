"""Call a student's function and note what it does. It is judged elsewhere."""

import site
import sys
import sysconfig
import tracemalloc
import warnings
from collections.abc import Callable
from copy import deepcopy
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

MOST_LINES = 2000  # on a large case, which has more documents than this
MOST_BYTES = 40e6
# A library's lines are not the student's, whether it is in the usual places or anywhere else.
_INSTALLED = (
    sysconfig.get_path("stdlib"), "<frozen", *site.getsitepackages(), site.getusersitepackages()
)  # fmt: skip
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn")


class Outcome(NamedTuple):
    """What came back, as plain arrays, and the name of a fault if there was one."""

    value: Any = None
    fault: str = ""
    detail: str = ""


class _Stop(BaseException):
    """Ends a call early. An `except Exception` in the student's code does not catch it."""


def observe(function: Callable[..., Any], arguments: tuple, library: bool, large: bool) -> Outcome:
    """Call the function on a copy of the arguments."""
    given, lines = deepcopy(arguments), 0

    def count_lines(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines > MOST_LINES:
            raise _Stop("loop", "")
        return count_lines

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in ("topiclab", "sklearn") and not library:
            raise _Stop("library", package)
        installed = package in _LIBRARIES or frame.f_code.co_filename.startswith(_INSTALLED)
        return count_lines if large and not installed else None

    previous = sys.gettrace()
    if large:
        tracemalloc.start()
    try:
        with warnings.catch_warnings(action="ignore"):
            sys.settrace(on_call)
            try:
                value = function(*given)
            finally:
                sys.settrace(previous)
        if large and tracemalloc.get_traced_memory()[1] > MOST_BYTES:
            return Outcome(fault="dense")
        if any(map(_changed, arguments, given, strict=True)):
            return Outcome(fault="changed")
        return Outcome(plain(value))
    except _Stop as stop:
        return Outcome(None, *stop.args)
    except NotImplementedError:
        return Outcome(fault="blank")
    except Exception as error:
        return Outcome(None, "error", f"{type(error).__name__}: {error}"[:500])
    finally:
        if large:
            tracemalloc.stop()


def plain(value: Any) -> Any:
    """Return None, an array of numbers or of strings, or a tuple of those."""
    if value is None:
        return None
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if sparse.issparse(value):
        value = value.toarray()
    array = np.asarray(value)
    return array.astype(float if array.dtype.kind in "biuf" else str)


def _changed(before: Any, after: Any) -> bool:
    if sparse.issparse(before):
        return before.shape != after.shape or (before != after).nnz > 0
    return isinstance(before, np.ndarray) and not np.array_equal(before, after)
