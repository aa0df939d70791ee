"""List the files of a folder or a zip in the same way."""

import re
import stat
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from natsort import natsorted, ns

from topiclab.text.readers.limits import MOST_FILES, check_size

_SYSTEM = re.compile(
    r"\..*|~\$.*|__macosx|thumbs\.db|desktop\.ini|icon\r|.*:zone\.identifier", re.I
)


class Entry(NamedTuple):
    """A file: its path inside the folder, its size, and a function that reads it."""

    name: PurePosixPath
    size: int
    read: Callable[[], bytes]


@contextmanager
def entries_of(
    path: Path,
    limit: float,
    is_read: Callable[[PurePosixPath], bool] = lambda name: True,
    *,
    enter_links: bool = False,
) -> Iterator[list[Entry]]:
    """Give the files in natural order (2 before 10), less those that operating systems leave.

    Only the files whose names pass `is_read` count towards the limit on their size. A link to a
    folder is passed over unless `enter_links`: among submissions, it could lead anywhere.
    """
    with ExitStack() as stack:
        if path.is_dir():
            entered = {path.resolve(), *path.resolve().parents}
            found = [_on_disk(file, path) for file in _files_under(path, entered, enter_links)]
        else:
            archive = stack.enter_context(ZipFile(path))
            members = [member for member in archive.infolist() if not member.is_dir()]
            found = [(_name_in_zip(m), m.file_size, partial(_unzip, archive, m)) for m in members]
        entries = [Entry(_tidy(name), size, read) for name, size, read in found]
        entries = [e for e in entries if not any(map(_SYSTEM.fullmatch, e.name.parts))]
        if len(entries) > MOST_FILES:
            raise ValueError(f"it holds {len(entries):,} files, and the limit is {MOST_FILES:,}")
        check_size(sum(e.size for e in entries if is_read(e.name)), limit, "its files add up to")
        if not path.is_dir():
            entries = _without_wrapper(entries)
        yield natsorted(entries, key=_sort_key, alg=ns.PATH)


def _sort_key(entry: Entry) -> tuple[str, str]:
    """Ignore case, and put accented letters after z: natsort alone would file é under e."""
    name = str(entry.name)
    return re.sub(r"(?=[^\0-\x7f])", "\x7f", name.casefold()), name


def _files_under(folder: Path, entered: set[Path], enter_links: bool) -> Iterator[Path]:
    """Yield the files, and the broken links so that they are reported. No folder comes twice."""
    for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path)):
        if _SYSTEM.fullmatch(path.name):
            continue
        if path.is_file() or not path.exists():
            yield path
        elif (
            path.is_dir()
            and path.resolve() not in entered
            and (enter_links or not path.is_symlink())
        ):
            entered.add(path.resolve())
            yield from _files_under(path, entered, enter_links)


def _on_disk(file: Path, root: Path) -> tuple[str, int, Callable[[], bytes]]:
    size = file.stat().st_size if file.exists() else 0
    return file.relative_to(root).as_posix(), size, file.read_bytes


def _unzip(archive: ZipFile, member: ZipInfo) -> bytes:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise ValueError("it is a link, and a zip holds only the name that it points to")
    return archive.read(member)


def _name_in_zip(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    return name


def _tidy(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def _without_wrapper(entries: list[Entry]) -> list[Entry]:
    """Zipping a folder puts everything inside one folder of that name."""
    if len({e.name.parts[0] for e in entries}) == 1 and all(len(e.name.parts) > 1 for e in entries):
        return [e._replace(name=PurePosixPath(*e.name.parts[1:])) for e in entries]
    return entries
