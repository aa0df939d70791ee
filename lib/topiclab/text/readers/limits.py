"""How much input is accepted. Sizes are checked before anything is unpacked."""

from pathlib import Path
from typing import IO
from zipfile import ZipFile

MOST_IN_MEMORY = 2 * 10**9  # bytes for `read_corpus`; a stream has no such limit
MOST_PER_DOCUMENT = 200 * 10**6  # bytes in one file of a folder, or in one cell
MOST_FILES = 2_000_000


def check_size(size: float, limit: float, what: str) -> None:
    if size > limit:
        raise ValueError(f"{what} {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB")


def check_unpacked(archive: Path | IO[bytes], limit: float) -> None:
    """Word and Excel files are zips too. ZipFile never unpacks more than a header declares."""
    with ZipFile(archive) as opened:
        check_size(sum(entry.file_size for entry in opened.infolist()), limit, "it unpacks to")
