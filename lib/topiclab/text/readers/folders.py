"""List the files of a folder or a zip in the same way."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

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
def entries_of(path: Path, limit: float) -> Iterator[list[Entry]]:
    """Give the files in natural order (2 before 10), less those that operating systems leave."""
    with ExitStack() as stack:
        if path.is_dir():
            names = {p: p.relative_to(path).as_posix() for p in path.rglob("*") if p.is_file()}
            found = [(name, p.stat().st_size, p.read_bytes) for p, name in names.items()]
        else:
            archive = stack.enter_context(ZipFile(path))
            members = [member for member in archive.infolist() if not member.is_dir()]
            found = [(_name_in_zip(m), m.file_size, partial(archive.read, m)) for m in members]
        entries = [Entry(_tidy(name), size, read) for name, size, read in found]
        entries = [e for e in entries if not any(map(_SYSTEM.fullmatch, e.name.parts))]
        if len(entries) > MOST_FILES:
            raise ValueError(f"it holds {len(entries):,} files, and the limit is {MOST_FILES:,}")
        check_size(sum(entry.size for entry in entries), limit, "its files add up to")
        if not path.is_dir():
            entries = _without_wrapper(entries)
        yield sorted(entries, key=lambda entry: _natural(str(entry.name)))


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


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits.group().zfill(20), name.casefold()), name
