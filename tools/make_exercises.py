"""Generate exercises/ from solutions/, by nbgrader's own rules for removing solutions.

Usage: python tools/make_exercises.py [NUMBER]
"""

import sys
from pathlib import Path

import nbformat
from nbgrader.preprocessors import ClearOutput, ClearSolutions

ROOT = Path(__file__).parents[1]


def exercise_from(solution: Path) -> str:
    notebook = nbformat.read(solution, as_version=4)
    stubs = {"python": "raise NotImplementedError  # replace this line with your code"}
    ClearSolutions(code_stub=stubs, text_stub="*Your answer here.*").preprocess(
        notebook, {"language": "python"}
    )
    ClearOutput().preprocess(notebook, {})
    notebook.metadata.pop("celltoolbar", None)
    return nbformat.writes(notebook) + "\n"


if __name__ == "__main__":
    for path in sorted((ROOT / "solutions").glob(f"{sys.argv[1] if sys.argv[1:] else ''}*.ipynb")):
        (ROOT / "exercises" / path.name).write_text(exercise_from(path), encoding="utf-8")
