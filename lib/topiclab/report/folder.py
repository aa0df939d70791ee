"""Replace our files in a folder all together or not at all, and touch no other file there."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from filelock import SoftFileLock, Timeout

from topiclab.core.files import scratch_in

LOCK = ".topiclab-lock"
PATIENCE = 120  # seconds to wait for another run, which holds the lock only while it writes


def check_writable(folder: Path, names: Iterable[str]) -> None:
    """Raise now what writing these files would raise after the slow part. Changes nothing."""
    nearest = next(
        p for p in (folder, *folder.absolute().parents) if p.exists(follow_symlinks=False)
    )
    try:
        with suppress(FileNotFoundError):
            folder.stat()  # fails on a name that no folder can have
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        reason = f"Cannot write to {folder}: {error.strerror}. Choose another --out."
        raise OSError(reason) from error
    for path in (folder / name for name in names):
        with _explained(path), suppress(FileNotFoundError):
            path.open("r+b").close()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder. Blocks may nest, and a dead run's lock is ignored."""
    lock = SoftFileLock(folder.resolve() / LOCK, PATIENCE, is_singleton=True)
    try:
        lock.acquire()
    except Timeout as error:
        raise OSError(
            f"Another run is writing to {folder}. If none is, delete {LOCK} from that folder."
        ) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Give an empty folder to write to. If all goes well, its files replace those in `folder`."""
    with scratch_in(folder) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        old.mkdir()
        yield new
        with locked(folder):
            _swap_in(new, folder, old)


def _swap_in(new: Path, folder: Path, old: Path) -> None:
    names = sorted(path.relative_to(new) for path in new.rglob("*") if path.is_file())
    backups = {name: old / str(i) for i, name in enumerate(names)}
    for name, backup in backups.items():
        with _explained(folder / name), suppress(FileNotFoundError):
            shutil.copy2(folder / name, backup, follow_symlinks=False)
    try:
        for name in names:
            with _explained(folder / name):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).replace(folder / name)
    except BaseException:
        for name in [name for name in names if not (new / name).exists()]:
            if backups[name].exists(follow_symlinks=False):
                backups[name].replace(folder / name)
            else:
                (folder / name).unlink()
        raise


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"Cannot replace {path}: {error.strerror}. If it is open in Excel or another program, "
            "close it and try again. Nothing was changed."
        ) from error
