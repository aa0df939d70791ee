"""Share blocks of work among the cores. This is the only place where a model meets threads.

They are ordinary Python threads, which run side by side because kernels and NumPy release the
interpreter's lock. They sleep when idle, so a busy computer loses nothing to them, and they end
with the call that started them, so the process can be forked afterwards.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise

import numba
from threadpoolctl import OpenBLASController, ThreadpoolController

from topiclab.core.process import BorrowedSetting

LEAST_WORK = 1_000_000  # multiplications in a block: with fewer, waking a thread gains nothing
MOST_BLOCKS = 8

_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)


def n_threads() -> int:
    """Return the number of cores that this process may use, or NUMBA_NUM_THREADS if it is set."""
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def n_blocks(work: int, most: int = MOST_BLOCKS) -> int:
    """Return how many blocks so many multiplications are worth: 1, 2, 4, ... up to `most`."""
    n = 1
    while 2 * n * LEAST_WORK <= work:
        n *= 2
    return min(n, most)


def even_runs(length: int, n: int) -> list[slice]:
    """Cut range(length) into n runs of about the same length."""
    return [slice(*ends) for ends in pairwise(length * i // n for i in range(n + 1))]


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Return `work(item)` for each item, in order. Each thread takes the next item that is left."""
    items = list(items)
    n_helpers = min(len(items), n_threads()) - 1
    if n_helpers < 1:
        return [work(item) for item in items]
    left, results = enumerate(items), {}

    def take_items() -> None:
        for place, item in left:
            results[place] = work(item)

    with _helpers() as pool:
        helpers = [pool.submit(take_items) for _ in range(n_helpers)]
        try:
            take_items()  # this thread is awake already, so it works too
        finally:
            deque(left, maxlen=0)  # after an error or Ctrl+C, leave the helpers nothing to take
        for helper in helpers:
            if not helper.cancel():  # one that has not yet woken is not waited for
                helper.result()
    return [results[place] for place in range(len(items))]


@contextmanager
def our_threads() -> Iterator[None]:
    """Keep one pool for many calls, and BLAS to one thread: its own spin, and reorder sums."""
    with _one_blas_thread, _helpers():
        yield


@contextmanager
def _helpers() -> Iterator[ThreadPoolExecutor]:
    if pool := _pool.get():
        yield pool
    else:
        with ThreadPoolExecutor(max(1, n_threads() - 1), "topiclab") as pool, _pool.set(pool):
            yield pool


def _limit_blas() -> Callable[[], None]:
    # threadpoolctl lets only the last thread that set a limit change it, until that thread lets go.
    limit = _libraries().limit(limits=1)
    OpenBLASController.clear_controlling_thread()

    def undo() -> None:
        limit.restore_original_limits()
        OpenBLASController.clear_controlling_thread()

    return undo


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


_one_blas_thread = BorrowedSetting(_limit_blas)
