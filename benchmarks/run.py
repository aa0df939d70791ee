"""Run races, and keep each one's latest result in results.json.

Usage: python -m benchmarks.run [--work NAME ...] [--corpus NAME ...] [--k K ...] [--reuse]
"""

import argparse
import logging
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from itertools import product

import topiclab as tl
from benchmarks import corpora, direct, factorizations, lda, records
from benchmarks.race import Contest, race
from benchmarks.runner import Trial

WORK: dict[str, Callable[[tl.Corpus, int], Contest]] = {
    "plsa": factorizations.plsa,
    "kl-nmf": factorizations.kl_nmf,
    "nmf": factorizations.nmf,
    "vq": factorizations.vq,
    "lsi": factorizations.lsi,
    "pca": factorizations.pca,
    "counts": direct.counts,
    "projection": direct.projection,
    "coherence": direct.coherence,
    "kernel-pca": direct.kernel_pca,
    "fairness": lda.fairness,
}


def run(work: str, corpus: str, K: int, reuse: bool) -> None:
    if work == "counts" and (K != 50 or corpora.load(corpus).texts is None):
        return
    if work == "coherence" and not find_spec("gensim"):
        print("coherence is not raced: its peer, gensim, has no wheel for this Python")
        return
    contest = WORK[work](corpora.load(corpus), K)
    if reuse and (earlier := records.read().get(f"{work} {corpus} {K}")):
        for peer in contest.peers:
            peer.trials |= {n: Trial(*rest) for n, *rest in earlier["runners"][peer.name]["trials"]}
    result = race(contest)
    records.keep(f"{work} {corpus} {K}", result)
    times = {name: (r["iterations"], r["seconds"]) for name, r in result["runners"].items()}
    print(work, corpus, K, times, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument(
        "--corpus", nargs="+", choices=corpora.LOADERS, default=list(corpora.LOADERS)
    )
    parser.add_argument("--k", nargs="+", type=int, default=[10, 50, 200])
    parser.add_argument("--reuse", action="store_true", help="keep the peers' recorded trials")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")  # a peer that is stopped early says so every time
    logging.disable(logging.WARNING)
    for corpus, K, work in product(chosen.corpus, chosen.k, chosen.work):
        run(work, corpus, K, chosen.reuse)


if __name__ == "__main__":
    main()
