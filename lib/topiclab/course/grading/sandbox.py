"""Start the worker, by default inside bubblewrap: no network, and no files but Python's own."""

import os
import pickle
import shutil
import site
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

import topiclab
from topiclab.course.grading.worker import MOST_MEMORY, MOST_OUTPUT, Task

PACKAGE = Path(topiclab.__file__).parent
THREADS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
CHOICES = (
    "Install bubblewrap (on Debian or Ubuntu: apt install bubblewrap), or grade on Linux or in "
    "WSL, or add --no-sandbox inside a virtual machine that you can throw away. Without a "
    "sandbox, students' code can read, change and send any file that you can."
)


def launcher(sandbox: bool, private: list[Path]) -> list[str]:
    """Return the command that starts a worker, after checking that it works."""
    command = [sys.executable, "-P", "-m", "topiclab.course.grading.worker"]
    if sandbox:
        if not (bwrap := shutil.which("bwrap")):
            raise ValueError(f"There is no sandbox on this computer. {CHOICES}")
        command = [bwrap, *_walls(private), *command]
    trial = subprocess.run(command, input=pickle.dumps([]), capture_output=True)
    if trial.returncode:
        raise ValueError(
            f"The sandbox did not start: {trial.stderr.decode()[-300:].strip()}. {CHOICES}"
        )
    return command


def _walls(private: list[Path]) -> list[str]:
    prefixes = {Path(p) for p in ("/", "/usr", sys.prefix, sys.base_prefix)}
    parts = ("bin", "lib", "lib64", "pyvenv.cfg", "etc/ld.so.cache")
    libraries = [
        Path(p) for p in [*site.getsitepackages(), site.getusersitepackages()] if p in sys.path
    ]
    visible = sorted(
        p
        for p in {*(prefix / part for prefix in prefixes for part in parts), *libraries, PACKAGE}
        if p.exists()
    )
    answers = [
        root / "course" / part
        for root in (PACKAGE, *(p / "topiclab" for p in libraries))
        for part in ("problems", "notebooks")
    ]

    walls = [
        "--unshare-all",
        "--cap-drop",
        "ALL",
        "--die-with-parent",
        "--new-session",
        "--clearenv",
    ]
    walls += [
        "--proc",
        "/proc",
        "--dev",
        "/dev",
        *_scratch("/tmp"),
        *_scratch("/dev/shm"),
        "--chdir",
        "/tmp",
    ]
    for path in visible:
        walls += ["--ro-bind", str(path), str(path)]
    for path in [*answers, *map(Path.resolve, private)]:
        if path.exists() and any(path.is_relative_to(root) for root in visible):
            walls += _scratch(path) if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    # Numba uses its compiled kernels only from a folder that it could also write to.
    for folder in sorted({index.parent for index in PACKAGE.rglob("*.nbi")}):
        walls += _scratch(folder)
        walls += [
            word for file in folder.glob("*.nb?") for word in ("--ro-bind", str(file), str(file))
        ]
    search = os.pathsep.join(map(str, [PACKAGE.parent, *libraries]))
    for name, value in (
        THREADS | {"HOME": "/tmp", "MPLBACKEND": "agg", "PYTHONPATH": search}
    ).items():
        walls += ["--setenv", name, value]
    return [*walls, "--remount-ro", "/dev", "--remount-ro", "/"]


def _scratch(path: Path | str) -> list[str]:
    return ["--size", str(64 * 2**20), "--tmpfs", str(path)]


def run_tasks(command: list[str], tasks: list[Task]) -> list[bytes]:
    """Return a line of outcomes for each task. One that takes its worker down costs only itself."""
    lines: list[bytes] = []
    while len(lines) < len(tasks):
        done = _run_worker(command, tasks[len(lines) :])
        lines += done + [b""] * (len(lines) + len(done) < len(tasks))
    return lines


def _run_worker(command: list[str], tasks: list[Task]) -> list[bytes]:
    with TemporaryDirectory() as folder, TemporaryFile() as given:
        pickle.dump([tuple(task) for task in tasks], given)
        given.seek(0)
        pipes = {"stdin": given, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with psutil.Popen(command, cwd=folder, env=os.environ | THREADS, **pipes) as worker:
            finished, seconds = threading.Event(), 60 + sum(task.seconds for task in tasks)
            guard = threading.Thread(target=_guard, args=(worker, finished, seconds))
            guard.start()
            try:
                ready, *lines = (
                    worker.stdout.readline(MOST_OUTPUT + 1) for _ in range(1 + len(tasks))
                )
            finally:
                finished.set()
                guard.join()
    if ready.strip() != b"ready":  # no student's code has run yet, so no student is to blame
        raise OSError("The grader's own worker failed to start, so nothing was graded.")
    return [line for line in lines if line]


def _guard(worker: psutil.Process, finished: threading.Event, seconds: float) -> None:
    """End the worker and its children once it is done, or overruns in time, memory or number."""
    family = [worker]
    for _ in range(int(seconds / 0.25)):
        done = finished.wait(0.25)
        try:
            family = [worker, *worker.children(recursive=True)]
            if (
                done
                or len(family) > 32
                or sum(p.memory_info().rss for p in family) > 1.5 * MOST_MEMORY
            ):
                break
        except psutil.Error:
            if done:
                break
    for process in family:
        with suppress(psutil.Error):
            process.kill()
