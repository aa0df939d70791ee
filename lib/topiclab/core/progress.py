"""The progress bar."""

from collections.abc import Iterable
from threading import RLock

from tqdm import tqdm


class _Bar(tqdm):
    """Plain tqdm leaves a thread running, and its lock fixes multiprocessing's start method."""

    monitor_interval = 0


_Bar.set_lock(RLock())


def with_progress[Item](items: Iterable[Item], title: str, shown: bool) -> Iterable[Item]:
    """Return the items, counted in a bar that goes when they end."""
    return _Bar(items, title, leave=False, miniters=1) if shown else items
