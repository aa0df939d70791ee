"""What a user waits for: our whole default fit, against peers that stop at tomotopy's score.

Usage: python -m benchmarks.default_lda [--corpus NAME ...] [--k K ...] [--reuse]
"""

import argparse
import warnings
from functools import partial
from itertools import product
from math import inf
from typing import Any

import numpy as np

import topiclab as tl
from benchmarks import corpora, records
from benchmarks.lda import SWEEPS, Field
from benchmarks.race import PATIENCE, bracket
from benchmarks.runner import Loss, Runner, ladder, timed

SEEDS = (0, 1, 2)


def finish(peer: Runner, loss: Loss, target: float, limit: float) -> dict[str, float] | None:
    """Return when the peer reaches the target, or None if that takes over `limit` seconds."""
    if not (rungs := bracket(peer, loss, target, limit)):
        return None
    short, enough = rungs
    times = [peer.trials[n].seconds if n else 0 for n in rungs]
    # What doubt is left between the rungs goes to the peer.
    return {"iterations": enough, "seconds": float(np.interp(short + 1, rungs, times))}


def try_around(n: int, peer: Runner, loss: Loss, target: float) -> None:
    """Walk the ladder from n to where the target is crossed. That spares a search from 1."""
    rungs = ladder(peer.most)
    place = rungs.index(n)
    began_there = peer.attempt(n, loss, inf).loss <= target
    for rung in rungs[:place][::-1] if began_there else rungs[place + 1 :]:
        if (peer.attempt(rung, loss, inf).loss <= target) != began_there:
            return


def race(field: Field, target: float | None, guess: int | None) -> dict[str, Any]:
    """Run ours and each peer in turn, from each seed. `guess` is topica's likely iterations."""
    if target is None:
        target = field.loss(field.tomotopy(SEEDS[0]).fit(SWEEPS))
    tl.LDA(field.K, max_iter=2, tol=0).fit(field.X)  # compilation is reported apart
    runs = []
    for seed in SEEDS:
        seconds, model = timed(partial(tl.LDA(field.K, random_state=seed).fit, field.X))
        ours = {"seconds": seconds, "perplexity": field.loss(model.components_)}
        runner = field.topica(seed)
        if guess:
            try_around(guess, runner, field.loss, target)
        topica = finish(runner, field.loss, target, inf)
        guess = int(topica["iterations"]) if topica else None
        limit = PATIENCE * topica["seconds"] if topica else inf
        tomotopy = finish(field.tomotopy(seed), field.loss, target, limit)
        runs.append({"topiclab": ours, "topica": topica, "tomotopy": tomotopy})
    return {"target": target, "runs": runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", choices=corpora.LOADERS, default=corpora.LOADERS)
    parser.add_argument("--k", nargs="+", type=int, default=[10, 50, 200])
    parser.add_argument("--reuse", action="store_true", help="keep the recorded targets")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")  # tomotopy warns at every call that it has two workers
    for corpus, K in product(chosen.corpus, chosen.k):
        name = f"default-lda {corpus} {K}"
        earlier = records.read().get(name, {"target": None, "runs": []})
        found = [run["topica"]["iterations"] for run in earlier["runs"] if run["topica"]]
        target = earlier["target"] if chosen.reuse else None
        result = race(Field(corpora.load(corpus), K), target, min(found, default=None))
        records.keep(name, result)
        print(name, result, flush=True)


if __name__ == "__main__":
    main()
