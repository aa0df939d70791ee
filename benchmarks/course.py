"""Time each lecture with its widgets, and `tl.check` on every worked solution. Linux only.

Usage: python -m benchmarks.course [NUMBER ...], such as 13
"""

import sys
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

import topiclab as tl
from benchmarks.runner import timed

ROOT = Path(__file__).parents[1]
# Runs in the lecture's kernel after its last cell. Every control goes to both of its ends.
LAST_CELL = """
import itertools, resource, time

slowest = 0
for f in list(globals().values()):
    controls = getattr(getattr(f, "widget", None), "kwargs_widgets", [])
    ends = [c.options[:: len(c.options) - 1] if hasattr(c, "options") else (c.min, c.max)
            for c in controls]
    for values in itertools.product(*ends):
        for control, value in zip(controls, values):
            start = time.perf_counter()
            control.value = value
            slowest = max(slowest, time.perf_counter() - start)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
f"{peak:.2f} GB" + f", widget {slowest:.2f} s" * (slowest > 0)
"""


def lecture(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook)
    client.comm_open_handlers.clear()  # its imitation of widgets now and then hangs
    with client.setup_kernel(cwd=path.parent):
        seconds, _ = timed(
            lambda: [client.execute_cell(c, i) for i, c in enumerate(notebook.cells)]
        )
        notebook.cells.append(last := nbformat.v4.new_code_cell(LAST_CELL))
        client.execute_cell(last, len(notebook.cells) - 1)
    return f"{seconds:.1f} s, " + last.outputs[-1].data["text/plain"].strip("'")


def slowest_check(path: Path) -> str:
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    names: dict[str, Any] = {}
    seconds = {}
    with redirect_stdout(StringIO()):
        exec(cells[0].source, names)  # the imports
        for cell in cells:
            if (about := cell.metadata.get("nbgrader", {})).get("solution"):
                exec(cell.source, names)
                name = about["grade_id"]
                seconds[name], verdict = timed(partial(tl.check, names[name]))
                if not verdict:
                    raise RuntimeError(str(verdict))
    name = max(seconds, key=seconds.__getitem__)
    return f"slowest check {seconds[name]:.2f} s ({name})"


if __name__ == "__main__":
    for folder, measure in (("lectures", lecture), ("solutions", slowest_check)):
        for path in sorted((ROOT / folder).glob("*.ipynb")):
            if path.name[:2] in sys.argv[1:] or not sys.argv[1:]:
                print(f"{folder}/{path.stem}: {measure(path)}", flush=True)
