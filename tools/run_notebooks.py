"""Run notebooks and store their outputs, with nothing that belongs to this computer or this run.

Usage: python tools/run_notebooks.py NOTEBOOK ...
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
WIDGET = "(Run this cell in Jupyter to use the controls.)"


def run(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=300, record_timing=False, coalesce_streams=True)
    client.comm_open_handlers.clear()  # its imitation of widgets now and then hangs
    client.execute(cwd=path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code" and "@interact" in cell.source:
            if errors := [output for output in cell.outputs if output.output_type == "error"]:
                raise RuntimeError(f"A widget in {path} failed: {errors[0].evalue}")
            cell.outputs = [nbformat.v4.new_output("display_data", {"text/plain": WIDGET})]
        for output in cell.get("outputs", []):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}  # where the web book looks
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        run(Path(name))
