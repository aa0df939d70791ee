"""Write a file so that an interruption never leaves it half-written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Give a hidden folder inside `folder`, from which files can be moved out in one step."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".writing-", dir=folder) as name:
        yield Path(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to. If all goes well, that file then takes the place of `path`."""
    with scratch_in(path.parent) as scratch:
        yield scratch / path.name
        (scratch / path.name).replace(path)
