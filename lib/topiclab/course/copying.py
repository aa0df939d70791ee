"""Find the course's notebooks, and copy them to where a student works."""

import shutil
from pathlib import Path
from typing import NamedTuple

from topiclab.core.files import replacing
from topiclab.course.editions import fingerprint, published


class Copied(NamedTuple):
    """The notebooks that were new, those that were brought up to date, and those left as edited."""

    new: list[str]
    updated: list[str]
    edited: list[str]


def course_folder() -> Path:
    """Return the folder that holds lectures/: inside the package, or else the checkout."""
    packaged = Path(__file__).parent / "notebooks"
    return packaged if packaged.is_dir() else Path(__file__).parents[3]


def course_notebooks() -> list[str]:
    """Return the path of each notebook within the course, as in lectures/00_start_here.ipynb."""
    source = course_folder()
    return [
        notebook.relative_to(source).as_posix()
        for part in ("lectures", "exercises", "solutions")
        for notebook in sorted((source / part).rglob("*.ipynb"))
        if ".ipynb_checkpoints" not in notebook.parts
    ]


def copy_course(target: Path, solutions: bool = True) -> Copied:
    """Copy the notebooks that `target` lacks, and replace earlier editions that nobody edited."""
    if not solutions and (target / "solutions").exists():
        raise ValueError(f"{target} already holds solutions. Choose a new folder to hand out.")
    copied, editions = Copied([], [], []), published()
    for name in course_notebooks():
        ours, theirs = course_folder() / name, target / name
        if name.startswith("solutions/") and not solutions:
            continue
        if not theirs.exists(follow_symlinks=False):
            copied.new.append(name)
        elif (found := fingerprint(theirs)) == fingerprint(ours):
            continue  # it is up to date, and keeps its outputs
        elif found in editions.get(name, []) and not theirs.is_symlink():
            copied.updated.append(name)
        else:
            copied.edited.append(name)
            continue
        with replacing(theirs) as draft:
            shutil.copyfile(ours, draft)
    return copied
