"""How much longer a small fit takes when four run at once, as on a class server.

Usage: python -m benchmarks.sharing
"""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median
from threading import Barrier

from sklearn.base import BaseEstimator

import topiclab as tl
from benchmarks.runner import timed

AT_ONCE, REPEATS = 4, 5
MODELS = {
    "LDA": tl.LDA(10, random_state=0),
    "LDA, 200 Gibbs sweeps": tl.LDA(10, inference="gibbs", max_iter=200, random_state=0),
    "PLSA": tl.PLSA(10, random_state=0),
    "NMF": tl.NMF(50, random_state=0),
}


def fit_in_step(model: BaseEstimator, start: Barrier) -> list[float]:
    """Time fits to a tenth of the speeches, each begun together with the other processes'."""
    fit = partial(model.fit, tl.datasets.state_of_the_union()[::10])
    fit()  # loads the kernels
    seconds = []
    for _ in range(REPEATS):
        start.wait()
        seconds.append(timed(fit)[0])
    return seconds


def typical_seconds(model: BaseEstimator, n_processes: int) -> float:
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(n_processes) as pool:
        start = manager.Barrier(n_processes)
        runs = [pool.submit(fit_in_step, model, start) for _ in range(n_processes)]
        return median(seconds for run in runs for seconds in run.result())


if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    for name, model in MODELS.items():
        alone, together = typical_seconds(model, 1), typical_seconds(model, AT_ONCE)
        print(f"{name}: {alone:.2f} s alone, {together:.2f} s together, {together / alone:.1f}x")
