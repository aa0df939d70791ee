"""Present any supported path as batches of texts with their metadata."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile

import pandas as pd
from python_calamine import CalamineError

from topiclab.text.readers import tables
from topiclab.text.readers.columns import text_column
from topiclab.text.readers.decoding import lines_of
from topiclab.text.readers.documents import text_of
from topiclab.text.readers.folders import Entry, entries_of
from topiclab.text.readers.limits import check_size


@dataclass
class Source:
    """A path, and how to read it. `skipped` fills with the files that could not be used.

    Once a table has been read, `column` is its column of text.
    """

    path: Path
    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    limit: float = float("inf")
    skipped: dict[str, str] = field(default_factory=dict)
    usual_column: str | None = None  # taken if the table has it and `column` is unset

    @property
    def is_table(self) -> bool:
        return self.path.is_file() and self.path.suffix.lower() in tables.SUFFIXES

    def batches(self, size: int | None) -> Iterator[tuple[list[str], pd.DataFrame]]:
        """Yield `size` documents at a time, or with None all of them at once."""
        with self.explained():
            rows, name = self._rows(), None
            while batch := list(islice(rows, size)):
                table = pd.DataFrame(batch, dtype=object)
                name = name or (self._text_column(table) if self.is_table else "text")
                cells = table.pop(name) if name in table else [None] * len(table)
                yield ["" if pd.isna(cell) is True else str(cell) for cell in cells], table
            if name is None:
                reasons = [f"{file}: {why}" for file, why in islice(self.skipped.items(), 3)]
                raise ValueError(". ".join(["it holds no documents", *reasons]))

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Check the path, and put its name in front of any complaint about its contents."""
        if not self.path.exists():
            raise FileNotFoundError(f"There is no file or folder {self.path}.")
        try:
            check_size(self.path.stat().st_size, self.limit, "it is")
            yield
        except (BadZipFile, CalamineError, EOFError) as error:
            raise ValueError(f"Cannot read {self.path.name}: it is damaged or locked.") from error
        except ValueError as error:
            raise ValueError(f"Cannot read {self.path.name}: {str(error).rstrip('.')}.") from error

    def _text_column(self, table: pd.DataFrame) -> str:
        usual = self.usual_column if self.usual_column in table else None
        self.column = text_column(table, usual if self.column is None else self.column)
        return self.column

    def _rows(self) -> Iterator[tables.Row]:
        suffix = self.path.suffix.lower()
        if self.is_table:
            yield from tables.rows_of(self.path, self.encoding, self.sheet)
        elif self.path.is_dir() or suffix == ".zip":
            yield from self._files()
        elif suffix in (".pdf", ".docx"):
            entry = Entry(
                PurePosixPath(self.path.name), self.path.stat().st_size, self.path.read_bytes
            )
            yield {"text": text_of(entry, None), "file": self.path.name}
        elif suffix in ("", ".txt", ".text", ".md"):
            yield from self._lines()
        else:
            known = ", ".join(sorted({".zip", ".txt", ".pdf", ".docx", ".ldac", *tables.SUFFIXES}))
            raise ValueError(f"{suffix} files are not supported. Use a folder, or one of {known}")

    def _files(self) -> Iterator[tables.Row]:
        with entries_of(self.path, self.limit) as entries:
            labelled = any(len(entry.name.parts) > 1 for entry in entries)
            for entry in entries:
                try:
                    row = {"text": text_of(entry, self.encoding), "file": str(entry.name)}
                except ValueError as error:
                    self.skipped[str(entry.name)] = str(error)
                    continue
                yield row | {"label": "/".join(entry.name.parts[:-1]) or None} if labelled else row

    def _lines(self) -> Iterator[tables.Row]:
        """An empty line is an empty document, unless only empty lines follow it."""
        blanks = 0
        for line in lines_of(self.path, self.encoding):
            if line.strip():
                yield from [{"text": ""}] * blanks + [{"text": line.rstrip("\n")}]
            blanks = 0 if line.strip() else blanks + 1
