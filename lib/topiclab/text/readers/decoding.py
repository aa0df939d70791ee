"""Turn bytes into text."""

from collections.abc import Iterator
from pathlib import Path

import chardet

SAMPLE = 32 * 2**20  # bytes that a file's encoding is judged by
# A handful of accents cannot tell these from the far commoner Windows-1252.
RIVALS_OF_1252 = ["cp1250", "cp1254", "cp1257", "cp1258"]


def encoding_of(data: bytes) -> str:
    rivals = RIVALS_OF_1252 if len(data.translate(None, bytes(range(128)))) < 40 else None
    era = chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(
        data, encoding_era=era, max_bytes=len(data) + 1, exclude_encodings=rivals
    )
    encoding = guess["encoding"]
    if encoding is None:
        raise ValueError("it is not a text file")
    return "utf-8" if encoding == "ascii" else encoding


def lines_of(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield a file's lines, each ending in a plain newline, without holding it in memory."""
    with path.open("rb") as file:
        encoding = encoding or encoding_of(file.read(SAMPLE))
    try:
        with path.open(encoding=encoding) as text:
            yield from (line.removeprefix("\ufeff") for line in text)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"it cannot be read as {encoding}. Give its encoding") from error
