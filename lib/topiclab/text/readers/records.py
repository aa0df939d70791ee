"""Read JSON, JSON Lines and Parquet files, whose cells come with their names."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from topiclab.text.readers.limits import MOST_IN_MEMORY, check_size

type Row = dict[str, Any]
MOST_FIELDS = 9  # an object with more strings is a collection of texts, and not one record


def json_rows(lines: Iterator[str], *, one_a_line: bool) -> Iterator[Row]:
    """Read one JSON value a line, or a single one that holds all the documents."""
    numbered = ((n, line) for n, line in enumerate(lines, 1) if line.strip())
    head = list(islice(numbered, 2))
    if len(head) == 2 and _is_json(head[0][1]):
        values = (_parsed(line, n) for n, line in chain(head, numbered))
        records = (item for value in values for item in (value if _is_table(value) else [value]))
        return map(_flat, records)
    if not head:
        raise ValueError("it is empty")
    whole = _parsed("".join(line for _, line in chain(head, numbered)), head[0][0])
    is_one_record = one_a_line and len(head) == 1 and isinstance(whole, dict)
    return map(_flat, [whole] if is_one_record else _records(whole))


def parquet_rows(path: Path) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            size = file.metadata.row_group(group).total_byte_size
            check_size(size, MOST_IN_MEMORY, "a row group unpacks to")
        for batch in file.iter_batches(2000):
            yield from map(_flat, batch.to_pylist())


def _parsed(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        raise ValueError(f"line {line} is not valid JSON: {error.msg}") from error
    except RecursionError as error:
        raise ValueError("its JSON is nested too deeply") from error


def _is_json(line: str) -> bool:
    try:
        _parsed(line, 1)
    except ValueError:
        return False
    return True


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _records(value: Any) -> list[Any]:
    """Return the documents in a JSON value that is a whole file."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if {"columns", "data"} <= value.keys():
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    lists = {name: part for name, part in value.items() if isinstance(part, list) and part}
    tables = [part for part in lists.values() if _is_table(part)]
    if len(tables) > 1:
        raise ValueError(f"it holds several lists, {list(lists)}. Save the one with the texts")
    if tables:
        return tables[0]
    if lists and len(lists) == len(value):  # a list for each column
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    if value and all(isinstance(part, dict) for part in value.values()):
        inner = next(iter(value.values()))
        if all(map(str.isdigit, inner)):  # a column each, as pandas writes them
            return [{name: part.get(row) for name, part in value.items()} for row in inner]
        return [{"key": key, **part} for key, part in value.items()]
    if len(value) > MOST_FIELDS and all(isinstance(part, str) for part in value.values()):
        return [{"key": key, "text": text} for key, text in value.items()]
    return [value]


def _flat(record: Any, prefix: str = "") -> Row:
    """Return a record's cells. One inside another is named as in review.body."""
    if isinstance(record, list) and not all(isinstance(item, str) for item in record):
        record = {f"column {i}": item for i, item in enumerate(record, 1)}
    row: Row = {}
    for name, value in (record if isinstance(record, dict) else {"text": record}).items():
        full = f"{prefix}{_cell(name)}"
        row |= _flat(value, f"{full}.") if isinstance(value, dict) else {full: _cell(value)}
    return row


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        are_texts = all(isinstance(item, str) for item in value)
        value = (
            "\n".join(value) if are_texts else json.dumps(value, ensure_ascii=False, default=str)
        )
    if isinstance(value, str) and not value.isascii():
        value = value.encode(errors="replace")  # JSON can hold half of an emoji
    return value.decode(errors="replace") if isinstance(value, bytes) else value
