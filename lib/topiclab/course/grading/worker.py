"""Runs inside the sandbox. It is given inputs but no answers, and prints one line a problem."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from topiclab.course.grading import wire
from topiclab.course.observer import Outcome, observe

MOST_MEMORY, MOST_OUTPUT = 4 * 2**30, 20 * 2**20  # bytes
SECONDS_PER_STATEMENT = 3


class Task(NamedTuple):
    """`calls` holds the arguments of each case, and whether it is a large one."""

    name: str
    program: list[str]
    calls: list[tuple[tuple, bool]]
    library: bool
    seconds: int


def attempt(task: Task, pipe: Connection) -> None:
    """Define the student's function and call it, in a process that is then thrown away."""
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    for source in task.program:
        with contextlib.suppress(BaseException):  # if it mattered, the function will say so
            _alarm(0 if source.startswith(("import ", "from ")) else SECONDS_PER_STATEMENT)
            exec(compile(source, "<notebook>", "exec"), namespace)
        _alarm(0)
    function = namespace.get(task.name, lambda *_: eval(task.name, namespace))  # or a NameError
    outcomes = [
        observe(function, arguments, task.library, large) for arguments, large in task.calls
    ]
    pipe.send_bytes(wire.encode(outcomes))


def _alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(seconds)


def supervise(task: Task) -> bytes:
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=attempt, args=(task, theirs))
    process.start()
    theirs.close()
    try:
        if ours.poll(task.seconds):
            return ours.recv_bytes(MOST_OUTPUT).replace(b"\n", b"")
        reason = f"It did not finish in {task.seconds} seconds. Is there an endless loop?"
    except EOFError, OSError:
        reason = "It crashed or exited, or returned far too much."
    finally:
        process.kill()
        process.join()
    return wire.encode([Outcome(None, "stopped", reason)])


if __name__ == "__main__":
    tasks = pickle.load(sys.stdin.buffer)
    print("ready", flush=True)
    for fields in tasks:
        sys.stdout.buffer.write(supervise(Task(*fields)) + b"\n")
        sys.stdout.flush()
