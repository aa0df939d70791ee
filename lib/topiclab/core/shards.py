"""A corpus in parts, on each of which a function can be run: here, or on a Dask cluster."""

from collections.abc import Callable, Sequence
from typing import Any


class Shards:
    """Parts that are in memory, or functions that load one. `prepare` makes each into counts.

    With a Dask client, each part is loaded by a worker and stays there. Every task is a pure
    function, so the work of a worker that dies is done again elsewhere, with the same result.
    """

    def __init__(
        self, parts: Sequence[Any], prepare: Callable[[Any], Any] | None = None, client: Any = None
    ) -> None:
        self.parts, self.prepare, self.client = parts, prepare, client
        if client is not None:
            self.parts = [self._submit(_load, part, prepare) for part in parts]

    def __len__(self) -> int:
        return len(self.parts)

    def map(self, function: Callable[..., Any], own: Sequence[Any], *shared: Any) -> list[Any]:
        """Return function(part, its item of `own`, *shared) for each part, in order."""
        pairs = zip(self.parts, own, strict=True)
        if self.client is None:
            return [function(_load(part, self.prepare), item, *shared) for part, item in pairs]
        # As the results of tasks, these are sent once, and unlike scattered data survive a crash.
        sent = [self._submit(_same, value) for value in shared]
        return self.client.gather([self._submit(function, *pair, *sent) for pair in pairs])

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        import dask

        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            return self.client.submit(function, *arguments, pure=False)


def _load(part: Any, prepare: Callable[[Any], Any] | None) -> Any:
    loaded = part() if callable(part) else part
    return loaded if prepare is None else prepare(loaded)


def _same(value: Any) -> Any:
    return value
