"""Change a setting of the whole process for a while, and leave it as it was found."""

from collections.abc import Callable
from threading import Lock


class BorrowedSetting:
    """Holds a setting for as long as any thread is inside a `with` block on this object.

    If each thread saved and restored it for itself, the second to come would save the first's
    value, and could leave that behind. `change` makes the change and returns what undoes it.
    """

    def __init__(self, change: Callable[[], Callable[[], object]]) -> None:
        self._change, self._lock, self._borrowers = change, Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if self._borrowers == 0:
                self._undo = self._change()
            self._borrowers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._borrowers -= 1
            if self._borrowers == 0:
                self._undo()
