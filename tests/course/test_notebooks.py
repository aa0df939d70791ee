"""What nbval does not check, and handing the notebooks out."""

import os
import re
import runpy
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
SOLUTIONS = sorted((ROOT / "solutions").glob("*.ipynb"))
EXECUTED = (
    sorted([*(ROOT / "lectures").glob("*.ipynb"), *(ROOT / "lectures/papers").glob("*.ipynb")])
    + SOLUTIONS
)


@pytest.mark.parametrize("path", EXECUTED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_notebook_has_clean_outputs_and_working_links(path):
    raw = path.read_text(encoding="utf-8")
    assert (
        len(raw) < 1_000_000
        and "sys.path" not in raw
        and not re.search(r"/home/|/root/|/tmp/", raw)
    )
    for cell in nbformat.reads(raw, 4).cells:
        for link in re.findall(r"\]\(([\w./]+\.ipynb)\)", cell.source):
            assert (path.parent / link).exists()
        if cell.cell_type == "code":
            assert cell.execution_count or all(line[0] == "#" for line in cell.source.splitlines())
            assert "NBVAL_IGNORE_OUTPUT" not in cell.source or "@interact" in cell.source
        for output in cell.get("outputs", []):
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert "image/png" not in output.get("data", {}) or output.metadata["image/png"]["alt"]


def test_the_exercises_are_fresh_and_hold_no_answers():
    exercise_from = runpy.run_path(str(ROOT / "tools/make_exercises.py"))["exercise_from"]
    assert len(SOLUTIONS) == 18
    for solution in SOLUTIONS:
        text = (ROOT / "exercises" / solution.name).read_text(encoding="utf-8")
        assert text == exercise_from(solution), "run `make exercises`"
        assert "SOLUTION" not in text


def test_jupyter_starts_on_localhost_and_wants_its_token(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "JUPYTER_PORT": str(port),
        "JUPYTER_RUNTIME_DIR": str(tmp_path),
        "JUPYTER_CONFIG_DIR": str(tmp_path),
        "BROWSER": "true",
    }
    command = [
        sys.executable,
        "-c",
        "from topiclab.cli import app; app()",
        "open",
        tmp_path / "course",
    ]
    with subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.DEVNULL) as server:
        try:
            while not (found := list(tmp_path.glob("jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.2)
            time.sleep(1)
            token = re.search(
                r"http://127\.0\.0\.1:\d+/.*?token=(\w+)", found[0].read_text()
            ).group(1)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            url = f"http://127.0.0.1:{port}/api/contents/lectures"
            with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
                direct.open(url)
            refusal.value.close()
            with direct.open(f"{url}?token={token}") as listing:
                assert b"00_start_here" in listing.read()
        finally:
            server.terminate()
