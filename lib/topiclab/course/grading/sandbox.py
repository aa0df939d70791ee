"""Start the worker, by default inside bubblewrap: no network, and no files but Python's own."""

import os
import pickle
import shutil
import site
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

import topiclab
from topiclab.course.grading.worker import MOST_MEMORY, MOST_OUTPUT, Task

PACKAGE = Path(topiclab.__file__).parent
THREADS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
MOST_SCRATCH = 64 * 2**20  # bytes in each folder that can be written to: they are held in memory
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
        command = [bwrap, *_walls(private, _takes_sizes(bwrap)), *command]
    trial = subprocess.run(command, input=pickle.dumps([]), capture_output=True)
    if trial.returncode:
        complaint = trial.stderr.decode(errors="replace")[-300:].strip()
        raise ValueError(f"The sandbox did not start: {complaint}. {CHOICES}")
    return command


def _takes_sizes(bwrap: str) -> bool:
    """Bubblewrap can limit a folder's size from 0.7 on. Before that, only `_guard` does."""
    trial = subprocess.run([bwrap, "--size", "4096", "--version"], capture_output=True)
    return trial.returncode == 0


def _walls(private: list[Path], sized: bool) -> list[str]:
    def scratch(path: Path | str) -> list[str]:
        return [*(["--size", str(MOST_SCRATCH)] if sized else []), "--tmpfs", str(path)]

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
        *scratch("/tmp"),
        *scratch("/dev/shm"),
        "--chdir",
        "/tmp",
    ]
    for path in visible:
        walls += ["--ro-bind", str(path), str(path)]
    for link, target in _links_from(Path(sys.executable)):
        if not any(link.is_relative_to(root) for root in visible):
            walls += ["--symlink", str(target), str(link)]
    for path in [*answers, *map(Path.resolve, private)]:
        if path.exists() and any(path.is_relative_to(root) for root in visible):
            walls += scratch(path) if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    # Numba uses its compiled kernels only from a folder that it could also write to.
    for folder in sorted({index.parent for index in PACKAGE.rglob("*.nbi")}):
        walls += scratch(folder)
        walls += [
            word for file in folder.glob("*.nb?") for word in ("--ro-bind", str(file), str(file))
        ]
    search = os.pathsep.join(map(str, [PACKAGE.parent, *libraries]))
    for name, value in (
        THREADS | {"HOME": "/tmp", "MPLBACKEND": "agg", "PYTHONPATH": search}
    ).items():
        walls += ["--setenv", name, value]
    return [*walls, "--remount-ro", "/dev", "--remount-ro", "/"]


def _links_from(path: Path) -> Iterator[tuple[Path, Path]]:
    """Follow a chain of links. Python is often reached through one in a folder that we hide."""
    while path.is_symlink():
        target = Path(os.path.normpath(path.parent / path.readlink()))
        yield path, target
        path = target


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
            scratch = [path for option, path in pairwise(command) if option == "--tmpfs"]
            guard = threading.Thread(target=_guard, args=(worker, finished, seconds, scratch))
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


def _guard(
    worker: psutil.Process, finished: threading.Event, seconds: float, scratch: list[str]
) -> None:
    """End the worker and its children once it is done, or takes too much of anything."""
    family = [worker]
    for _ in range(int(seconds / 0.25)):
        done = finished.wait(0.25)
        try:
            family = [worker, *worker.children(recursive=True)]
            if (
                done
                or len(family) > 32
                or sum(p.memory_info().rss for p in family) > 1.5 * MOST_MEMORY
                or any(_overflows(process, path) for process in family for path in scratch)
            ):
                break
        except psutil.Error:
            if done:
                break
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def _overflows(process: psutil.Process, scratch: str) -> bool:
    """Whether a scratch folder, as this process sees it, holds more than it may."""
    inside = Path(f"/proc/{process.pid}/root{scratch}")
    try:
        used = shutil.disk_usage(inside).used
        # Bubblewrap's first process stays outside, and sees the computer's own folder.
        return used > MOST_SCRATCH and inside.stat().st_dev != Path(scratch).stat().st_dev
    except OSError:  # it has ended, or its walls are still being built
        return False
