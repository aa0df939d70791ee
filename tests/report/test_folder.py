"""Our files in a folder are replaced all together or not at all."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from topiclab.report import folder as folders
from topiclab.report.folder import locked, staging

NAMES = ["a.csv", "b.csv", "feedback/c.html", "z.csv"]


def write(folder, text, names=NAMES):
    with staging(folder) as scratch:
        (scratch / "feedback").mkdir()
        for name in names:
            (scratch / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def before_each_move(monkeypatch, action):
    move = Path.replace
    monkeypatch.setattr(Path, "replace", lambda old, new: (action(new), move(old, new))[1])


@pytest.mark.parametrize("held", NAMES)
@pytest.mark.parametrize("fault", [PermissionError(13, "Access is denied"), KeyboardInterrupt()])
def test_one_file_that_will_not_move_leaves_all_as_they_were(held, fault, tmp_path, monkeypatch):
    write(tmp_path, "old", NAMES[1:])
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)

    def refuse(target):
        if target == tmp_path / held:
            raise fault

    before_each_move(monkeypatch, refuse)
    with pytest.raises((OSError, KeyboardInterrupt)) as caught:
        write(tmp_path, "new")
    assert contents(tmp_path) == before
    assert caught.type is KeyboardInterrupt or "open in Excel" in str(caught.value)
    monkeypatch.undo()
    write(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "new") | {"notes.txt": "mine"}


def test_a_folder_in_a_files_place_is_left_alone(tmp_path):
    (tmp_path / "z.csv").mkdir()
    (tmp_path / "z.csv/mine").write_text("mine")
    with pytest.raises(OSError, match=r"z\.csv"):
        write(tmp_path, "new")
    assert contents(tmp_path) == {"z.csv/mine": "mine"}


def test_a_run_that_comes_in_the_middle_of_another_waits(tmp_path, monkeypatch):
    second = threading.Thread(target=write, args=(tmp_path, "second"))

    def let_the_second_in(target):
        if target.name == "b.csv" and second.ident is None:
            second.start()
            second.join(1)

    before_each_move(monkeypatch, let_the_second_in)
    write(tmp_path, "first")
    second.join()
    assert contents(tmp_path) == dict.fromkeys(NAMES, "second")


def test_a_living_run_keeps_its_lock_and_a_dead_one_does_not(tmp_path, monkeypatch):
    hold = (
        "import sys, pathlib; from topiclab.report.folder import locked\n"
        "with locked(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, tmp_path], **pipes) as other:
        other.stdout.readline()
        with monkeypatch.context() as patch:
            patch.setattr(folders, "PATIENCE", 0.2)
            with pytest.raises(OSError, match="Another run"), locked(tmp_path):
                pass
        other.kill()
    write(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "new")
