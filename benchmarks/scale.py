"""Time and peak memory of whole jobs, each in a process of its own. Linux and macOS only.

Usage: python -m benchmarks.scale [JOB ...]
"""

import resource
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import sparse

import topiclab as tl
from benchmarks import corpora
from benchmarks.runner import timed
from topiclab.cli import app
from topiclab.course.copying import course_folder
from topiclab.datasets.archives import data_folder

# A job prepares in a scratch folder, and returns what to time.
type Job = Callable[[Path], Callable[[], Any]]


def fit(name: str, K: int, copies: int = 1, **settings: Any) -> Job:
    """Memory peaks in the first iterations, so these fits are cut short."""

    def prepare(_: Path) -> Callable[[], Any]:
        model = getattr(tl, name)(K)
        wanted = {"max_iter": 8, "tol": 0, "random_state": 0, **settings}
        model.set_params(**{key: wanted[key] for key in wanted.keys() & model.get_params().keys()})
        return partial(model.fit, sparse.vstack([corpora.newsgroups().counts] * copies))

    return prepare


def files_to_report(copies: int, scratch: Path) -> Callable[[], Any]:
    with tarfile.open(data_folder() / "20news.tar.gz") as tar:
        tar.extractall(scratch / "posts/0", filter="data")
    for copy in range(1, copies):
        shutil.copytree(scratch / "posts/0", scratch / f"posts/{copy}")
    return command("fit", scratch / "posts", "--topics", 50, "--out", scratch / "out")


def stream(scratch: Path) -> Callable[[], Any]:
    texts = [" ".join(text.split()) + "\n" for text in corpora.load("sotu").texts or []]
    with (scratch / "million.txt").open("w", encoding="utf-8") as file:
        file.writelines(texts[d] for d in np.random.default_rng(0).integers(len(texts), size=10**6))
    model = tl.LDA(50, inference="online", random_state=0)
    return lambda: [model.partial_fit(batch) for batch in tl.CorpusStream(scratch / "million.txt")]


def grade(scratch: Path) -> Callable[[], Any]:
    (scratch / "in").mkdir()
    solutions = sorted((course_folder() / "solutions").glob("*.ipynb"))
    for student in range(100):
        shutil.copy(solutions[student % len(solutions)], scratch / f"in/{student}.ipynb")
    return command("grade", scratch / "in", "--out", scratch / "out")


def command(*arguments: Any) -> Callable[[], Any]:
    return partial(app, list(map(str, arguments)), standalone_mode=False)


JOBS: dict[str, Job] = {
    "report": partial(files_to_report, 1),
    "report-x10": partial(files_to_report, 10),
    "stream": stream,
    "grade": grade,
    "sweep": lambda _: partial(tl.sweep, corpora.load("sotu"), verbose=False),
    "lda-x10": fit("LDA", 100, copies=10),
    **{
        f"lda-{way}": fit("LDA", 100, inference=way)
        for way in ("cvb0", "variational", "online", "gibbs")
    },
    **{name: fit(name, 100) for name in ("MixtureOfUnigrams", "PLSA", "CoClustering")},
    "NMF-kl": fit("NMF", 100, loss="kl"),
    **{name: fit(name, 100) for name in ("NMF", "VectorQuantizer", "LSI", "PCA", "CX")},
    **{name: fit(name, 100) for name in ("GreedySelection", "RandomProjection")},
}

if __name__ == "__main__":
    if len(sys.argv) == 2:
        with TemporaryDirectory() as folder:
            seconds, _ = timed(JOBS[sys.argv[1]](Path(folder)))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            1e9 if sys.platform == "darwin" else 1e9 / 1024
        )
        print(f"{sys.argv[1]}: {seconds:.1f} s, {peak:.2f} GB")
    else:
        for job in sys.argv[1:] or JOBS:
            subprocess.run([sys.executable, "-m", "benchmarks.scale", job], check=True)
