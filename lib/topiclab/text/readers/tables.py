"""Read CSV, Excel, JSON Lines and Parquet files as a sequence of rows with named cells."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum

from topiclab.core.process import BorrowedSetting
from topiclab.text.readers.decoding import lines_of
from topiclab.text.readers.limits import (
    MOST_IN_MEMORY,
    MOST_PER_DOCUMENT,
    check_size,
    check_unpacked,
)

type Row = dict[str, Any]
SAMPLE_LINES = 2000
TEXT_NAMES = {"text", "texts", "content", "body", "document", "review", "comment", "abstract"}
SUFFIXES = {
    ".csv",
    ".tsv",
    ".tab",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".jsonl",
    ".ndjson",
    ".parquet",
}


def rows_of(path: Path, encoding: str | None = None, sheet: str | None = None) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        return _json_lines(lines_of(path, encoding))
    if suffix == ".parquet":
        return _parquet(path)
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _under_header(_sheet(path, sheet))
    return _under_header(_delimited(lines_of(path, encoding)))


def _delimited(lines: Iterator[str]) -> Iterator[list[str]]:
    head = [
        line for line in islice(lines, SAMPLE_LINES) if not re.fullmatch(r'"?sep=.?"?\s*', line)
    ]
    # Some programs write tabs with no quoting at all, so there a quotation mark is just a mark.
    styles = [(d, csv.QUOTE_MINIMAL) for d in "\t,;|"] + [("\t", csv.QUOTE_NONE)]
    with _long_cells:
        delimiter, quoting = max(styles, key=lambda style: _regularity(head, *style))
    reader = csv.reader(chain(head, lines), delimiter=delimiter, quoting=quoting, strict=True)  # type: ignore[arg-type]
    try:
        yield from iter(partial(_next_row, reader), None)
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not valid CSV: {error}") from error


def _next_row(reader: Iterator[list[str]]) -> list[str] | None:
    with _long_cells:  # only for the moment: between two rows of a stream, the user's code runs
        return next(reader, None)


def _allow_long_cells() -> Callable[[], int]:
    return partial(csv.field_size_limit, csv.field_size_limit(MOST_PER_DOCUMENT))


_long_cells = BorrowedSetting(_allow_long_cells)


def _regularity(lines: list[str], delimiter: str, quoting: Any) -> tuple[float, int, int]:
    """Score a delimiter by the share, then the number, of rows that it cuts to one width."""
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(filter(any, islice(reader, 200)))
    except csv.Error:
        if reader.line_num < SAMPLE_LINES - 1:  # a real fault, and not just our sample's end
            return 0.7 * (bool(rows) and len(rows[0]) > 1), 0, 0  # if it wins, it is reported
    widths = [len(row) for row in rows] or [1]
    width, n = Counter(widths).most_common(1)[0]
    if width == 1:  # perhaps there is just one column
        return 0.6 * n / len(widths) * (quoting != csv.QUOTE_NONE), 0, 0
    start = widths.index(width)
    if start and " ".join(rows[0]).strip().casefold() in TEXT_NAMES:
        return 0, 0, 0  # that is a lone column's header, and not a title
    spaced = sum(cell[:1] == " " for cell in rows[start])  # as after the commas of prose
    return n / (len(widths) - start) * (n > 1 or len(widths) == 1), n, -spaced


def _sheet(path: Path, sheet: str | None) -> Iterator[list[Any]]:
    if path.suffix.lower() != ".xls":
        check_unpacked(path, MOST_IN_MEMORY)
    with CalamineWorkbook.from_path(path) as book:
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    filled = [name for name, cells in sheets.items() if cells.height]
    if sheet not in filled and (sheet is not None or len(filled) > 1):
        raise ValueError(f"say which sheet to read. Those with data are {filled}")
    rows = sheets[sheet or filled[0]].to_python(skip_empty_area=False) if filled else []
    return ([_as_shown(cell) for cell in row] for row in rows)


def _as_shown(cell: Any) -> Any:
    """A workbook stores 3 as 3.0, and a date at midnight without its time."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return datetime.combine(cell, time()) if type(cell) is date else cell


def _under_header(rows: Iterable[list[Any]]) -> Iterator[Row]:
    """Skip any title, name the cells by the header, and drop the rows that are wholly empty."""
    numbered = ((n, row) for n, row in enumerate(rows, 1) if _filled(row) or row == [""])
    head = list(islice(numbered, 200))
    if not any(_filled(row) for _, row in head):
        raise ValueError("it is empty")
    start = _find_header([row for _, row in head])
    header = head[start][1]
    used = sorted({i for _, row in head[start:] for i in _filled(row) if i < len(header)})
    names = _distinct([str(header[i]).strip() or f"column {i + 1}" for i in used])
    for n, row in chain(head[start + 1 :], numbered):
        if _filled(row[len(header) :]):
            raise ValueError(
                f"row {n} has {len(row)} cells, but the header has {len(header)}. A text that "
                "holds the delimiter must be in quotation marks"
            )
        if _filled(row) or len(header) == 1:
            yield {
                name: row[i] if i < len(row) else "" for name, i in zip(names, used, strict=True)
            }


def _find_header(rows: list[list[Any]]) -> int:
    """Return the first row that reaches across the table. A title stops short."""
    filled = [_filled(row) for row in rows]
    width = Counter(len(row) for row in rows if _filled(row)).most_common(1)[0][0]
    uses = Counter(i for cells in filled for i in cells if i < width)
    if len(uses) == 1:
        named = (
            n
            for n, row in enumerate(rows[:10])
            if "".join(map(str, row)).strip().casefold() in TEXT_NAMES
        )
        return next(named, next(n for n, cells in enumerate(filled) if cells))
    last = max((i for i, n in uses.items() if n > len(rows) / 2), default=min(uses))
    across = (
        n
        for n, cells in enumerate(filled)
        if last in cells and 2 * len(cells) >= len(uses) and len(rows[n]) >= width
    )
    start = next(across, 0)
    if any(re.fullmatch(r"[-\d.,/: ]*\d", str(cell)) for cell in rows[start]) and any(
        len(str(cell).split()) > 4 for cell in rows[start]
    ):
        raise ValueError("its first row looks like data. Add a row of column names above it")
    return start


def _filled(row: list[Any]) -> list[int]:
    return [
        i for i, cell in enumerate(row) if not isinstance(cell, str) or cell and not cell.isspace()
    ]


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name} {names[:i].count(name) + 1}" if name in names[:i] else name
        for i, name in enumerate(names)
    ]


def _json_lines(lines: Iterator[str]) -> Iterator[Row]:
    for n, line in enumerate(lines, 1):
        if line.strip():
            try:
                record = json.loads(line)
            except json.JSONDecodeError as error:
                raise ValueError(f"line {n} is not valid JSON: {error.msg}") from error
            cells = record if isinstance(record, dict) else {"text": record}
            yield {
                k: json.dumps(v, ensure_ascii=False) if isinstance(v, dict | list) else v
                for k, v in cells.items()
            }


def _parquet(path: Path) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            check_size(
                file.metadata.row_group(group).total_byte_size,
                MOST_IN_MEMORY,
                "a row group unpacks to",
            )
        for batch in file.iter_batches(2000):
            yield from batch.to_pylist()
