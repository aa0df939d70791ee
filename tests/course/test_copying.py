"""`topiclab open` brings notebooks up to date, and never loses anybody's work."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from typer.testing import CliRunner

from topiclab.cli import app
from topiclab.course.copying import course_folder, course_notebooks
from topiclab.course.editions import fingerprint, published

NAME = "lectures/13_evaluation.ipynb"
# That lecture as release 0.1.0 had it, without its outputs. It has been corrected since.
EARLIER = Path(__file__).parents[1] / "data/format1/13_evaluation.ipynb.json"


def open_course(folder, *options):
    result = CliRunner().invoke(app, ["open", str(folder), "--no-launch", *options])
    assert result.exit_code == 0, result.output
    return result.output


def run_in_jupyter(notebook):
    notebook.metadata["kernelspec"]["display_name"] = "Python 3 (ipykernel)"
    notebook.metadata["widgets"] = {"state": {}}
    for n, cell in enumerate(notebook.cells):
        cell.metadata |= {"editable": True, "slideshow": {"slide_type": ""}, "tags": []}
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 90 + n, [new_output("stream", text="mine")]
    notebook.cells.append(new_code_cell())


def saved(source, folder, *changes):
    notebook = nbformat.read(source, 4)
    for change in changes:
        change(notebook)
    (folder / NAME).parent.mkdir(exist_ok=True)
    (folder / NAME).write_text(nbformat.writes(notebook), encoding="utf-8", newline="\r\n")
    return (folder / NAME).read_bytes()


def test_every_notebook_is_on_record():
    editions = published()
    for name in course_notebooks():
        assert fingerprint(course_folder() / name) in editions[name], "run `make exercises`"


def test_solutions_can_be_left_out_and_added_later(tmp_path):
    open_course(tmp_path, "--no-solutions")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["exercises", "lectures"]
    assert "18 notebooks copied, 0 updated" in open_course(tmp_path)


@pytest.mark.parametrize("changes", [[], [run_in_jupyter]], ids=["untouched", "run"])
def test_an_unedited_notebook_of_the_last_release_is_updated(changes, tmp_path):
    saved(EARLIER, tmp_path, *changes)
    said = open_course(tmp_path)
    assert "1 updated" in said and NAME in said and "Kept" not in said
    assert (tmp_path / NAME).read_bytes() == (course_folder() / NAME).read_bytes()


def test_a_current_notebook_keeps_its_outputs(tmp_path):
    mine = saved(course_folder() / NAME, tmp_path, run_in_jupyter)
    assert NAME not in open_course(tmp_path) and (tmp_path / NAME).read_bytes() == mine


EDITS = {
    "a character": lambda book: book.cells[1].update(source=book.cells[1].source + "#"),
    "a note": lambda book: book.cells.append(new_markdown_cell("Ask about this.")),
    "a deletion": lambda book: book.cells.pop(3),
    "a move": lambda book: book.cells.insert(0, book.cells.pop(2)),
    "a tag": lambda book: book.cells[0].metadata.update(tags=["revise"]),
    "a slide": lambda book: book.cells[0].metadata.update(slideshow={"slide_type": "slide"}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_notebook_is_kept_and_listed(edit, tmp_path):
    mine = saved(EARLIER, tmp_path, EDITS[edit])
    assert f"Kept, as you have edited them:\n  {NAME}\n" in open_course(tmp_path)
    assert (tmp_path / NAME).read_bytes() == mine


@pytest.mark.parametrize("content", [b"my work", b"", b"[]", b'{"cells": [1]}', b"\xff\xfe\x00"])
def test_what_is_no_notebook_is_kept(content, tmp_path):
    shutil.copytree(course_folder() / "lectures", tmp_path / "lectures")
    (tmp_path / NAME).write_bytes(content)
    assert NAME in open_course(tmp_path) and (tmp_path / NAME).read_bytes() == content
