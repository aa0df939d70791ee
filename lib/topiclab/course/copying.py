"""Find the course's notebooks, and copy them to where a student works."""

import shutil
from pathlib import Path

from topiclab.core.files import staging


def course_folder() -> Path:
    """Return the folder that holds lectures/: inside the package, or else the checkout."""
    packaged = Path(__file__).parent / "notebooks"
    return packaged if packaged.is_dir() else Path(__file__).parents[3]


def copy_course(target: Path, solutions: bool = True) -> tuple[int, int]:
    """Copy the notebooks that `target` lacks. Returns how many were copied, and how many kept."""
    source, copied, kept = course_folder(), 0, 0
    if not solutions and (target / "solutions").exists():
        raise ValueError(f"{target} already holds solutions. Choose a new folder to hand out.")
    for part in ["lectures", "exercises"] + ["solutions"] * solutions:
        for notebook in sorted((source / part).rglob("*.ipynb")):
            if ".ipynb_checkpoints" in notebook.parts:
                continue
            destination = target / notebook.relative_to(source)
            if destination.exists() or destination.is_symlink():
                kept += 1
                continue
            with staging(destination.parent) as scratch:
                shutil.copyfile(notebook, scratch / notebook.name)
            copied += 1
    return copied, kept
