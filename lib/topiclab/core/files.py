"""Write files so that an interruption leaves none half-written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Give a scratch folder. If all goes well, its files then replace those in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".writing-", dir=folder) as name:
        yield Path(name)
        for path in [path for path in Path(name).rglob("*") if path.is_file()]:
            target = folder / path.relative_to(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
