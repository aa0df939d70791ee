"""Find the submitted notebooks, and take from each its code and its written answers."""

import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile

from topiclab.text.readers.folders import Entry, entries_of
from topiclab.text.readers.limits import check_size

MOST_IN_ALL, MOST_IN_ONE = 10 * 10**9, 100 * 10**6  # bytes
_CANVAS = re.compile(r"([^_/]+)_(?:late_)?\d+_\d+_[^/]*", re.I)
_MOODLE = re.compile(r"([^/]+?)_\d+_assignsubmission_")


class Cell(NamedTuple):
    """`question` and `points` are set on the cell of a written answer that carries marks."""

    kind: str
    source: str
    question: str = ""
    points: float = 0


class Submission(NamedTuple):
    """One file. `note` says why it has no cells, if it could not be read."""

    file: str
    cells: list[Cell]
    note: str = ""

    @property
    def student(self) -> str:
        """The name that Canvas or Moodle put in the path, or else the folder's or file's own."""
        first = self.file.split("/")[0]
        match = _MOODLE.search(self.file) or _CANVAS.fullmatch(first)
        return (
            match.group(1) if match else PurePosixPath(first).stem if first == self.file else first
        )

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]


def find_submissions(path: Path, ignored: Path) -> list[Submission]:
    """Read a folder or zip, and any zips directly in it. Files under `ignored` are our own."""
    if not (path.is_dir() or path.suffix.lower() == ".zip") or not path.exists():
        raise ValueError(f"{path} is not a folder or a zip of notebooks.")
    try:
        with entries_of(path, MOST_IN_ALL) as entries:
            theirs = [
                e
                for e in entries
                if not (path / e.name).resolve().is_relative_to(ignored.resolve())
            ]
            found = [submission for entry in theirs for submission in _read(entry, str(entry.name))]
    except (BadZipFile, ValueError) as error:
        raise ValueError(f"Cannot read {path.name}: {error}.") from error
    # A data file beside a notebook is nobody's submission.
    have_notebook = {s.student for s in found if s.cells}
    found = [
        s
        for s in found
        if s.cells or s.file.lower().endswith(".ipynb") or s.student not in have_notebook
    ]
    if not found:
        raise ValueError(f"{path} holds no submissions.")
    return found


def _read(entry: Entry, file: str, nested: bool = False) -> Iterator[Submission]:
    try:
        check_size(entry.size, MOST_IN_ONE, "it is")
        if entry.name.suffix.lower() == ".zip" and not nested:
            with TemporaryDirectory() as scratch:
                (inner := Path(scratch) / "inner.zip").write_bytes(entry.read())
                with entries_of(inner, MOST_IN_ONE) as entries:
                    found = [s for e in entries for s in _read(e, f"{file}/{e.name}", True)]
            yield from found or [Submission(file, [], "The zip is empty.")]
        else:
            yield Submission(file, read_cells(entry.read()))
    except Exception as error:  # whatever is wrong with one file, the class is still graded
        yield Submission(
            file, [], f"The file is corrupt, or is not a notebook ({str(error)[:80]})."
        )


def read_cells(data: bytes) -> list[Cell]:
    cells = []
    for cell in json.loads(data)["cells"]:
        marking = cell.get("metadata", {}).get("nbgrader", {})
        written = cell["cell_type"] != "code" and marking.get("solution") and marking.get("points")
        question = (
            (str(marking["grade_id"]), float(marking.get("points", 0))) if written else ("", 0)
        )
        cells.append(Cell(cell["cell_type"], "".join(cell["source"]), *question))
    return cells


def written_answers(cells: list[Cell], original: list[Cell]) -> dict[str, str]:
    """Return the answer to each question, with any new text cells that are within its problem."""
    answers: dict[str, list[str]] = {cell.question: [] for cell in original if cell.question}
    given = {cell.source.strip() for cell in original if not cell.question} | {
        "*Your answer here.*",
        "",
    }
    current = ""
    for cell in cells:
        defined = (f"{name}_written" for name in re.findall(r"(?m)^def (\w+)", cell.source))
        if cell.kind == "code":
            current = next(defined, current)
        elif (question := cell.question or current) in answers and cell.source.strip() not in given:
            answers[question].append(cell.source.strip())
    return {question: "\n\n".join(dict.fromkeys(parts)) for question, parts in answers.items()}
