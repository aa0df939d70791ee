"""Turn a plain loop into machine code, with Numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler import Compiler


def kernel(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a serial loop. Its sums may be reordered, to use vector instructions."""
    return _compiled(loop, fastmath={"reassoc", "contract", "nsz"})  # NaN and inf still work


def exact_kernel(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a sampler's loop, in which one draw rounded another way would change all the rest."""
    return _compiled(loop)


class _SeparateArrays(Compiler):
    """Promises that no array which a kernel writes overlaps another of its arguments.

    Otherwise that is tested at every nonzero, which doubles the time when K is small.
    """

    def define_pipelines(self) -> list[Any]:
        self.state.flags.noalias = True
        return super().define_pipelines()


def _compiled(loop: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    options |= {"nogil": True, "error_model": "numpy", "pipeline_class": _SeparateArrays}
    try:
        return numba.njit(loop, cache=True, **options)
    except RuntimeError:  # there is no folder to write to, so each process compiles for itself
        return numba.njit(loop, **options)
