"""Cut one plain-text file into documents: its lines, or its paragraphs."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

UNITS = ["lines", "paragraphs"]
WIDTHS = range(30, 121)  # characters, at which people wrap text
MOST_LINES_PER_PARAGRAPH = 40  # on average


def is_wrapped(lines: list[str]) -> bool:
    """Whether these lines are paragraphs that were broken at one width, in mid-sentence."""
    filled = [line.rstrip() for line in lines if line.strip()]
    if not filled:
        return False
    width = int(np.quantile([len(line) for line in filled], 0.95))
    breaks = [
        (line.rstrip(), following)
        for line, following in pairwise(lines)
        if line.strip() and not _starts_paragraph(following, line)
    ]
    n_wrapped = sum(len(line) > 0.75 * width and line[-1] not in ".!?" for line, _ in breaks)
    n_paragraphs = len(filled) - len(breaks)
    has_paragraphs = n_paragraphs > max(1, len(filled) / MOST_LINES_PER_PARAGRAPH)
    return width in WIDTHS and has_paragraphs and n_wrapped > max(len(breaks) / 2, len(filled) / 4)


def by_paragraph(lines: Iterable[str]) -> Iterator[str]:
    """A paragraph ends at an empty line, or before one that is indented."""
    paragraph: list[str] = []
    for line in lines:
        if paragraph and _starts_paragraph(line, paragraph[-1]):
            yield " ".join(map(str.strip, paragraph))
            paragraph = []
        if line.strip():
            paragraph.append(line)
    if paragraph:
        yield " ".join(map(str.strip, paragraph))


def by_line(lines: Iterable[str]) -> Iterator[str]:
    """An empty line is an empty document, unless only empty lines follow it."""
    blanks = 0
    for line in lines:
        if line.strip():
            yield from [""] * blanks + [line.rstrip("\n")]
        blanks = 0 if line.strip() else blanks + 1


def _starts_paragraph(line: str, previous: str) -> bool:
    return not line.strip() or (line[0].isspace() and not previous[0].isspace())
