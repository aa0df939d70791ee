"""Time the public calls with their defaults, on small and large inputs.

Usage: python -m benchmarks.calls [DOCUMENTS:K ...], such as few:10 or 20news:200
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import topiclab as tl
from benchmarks import corpora
from benchmarks.runner import timed
from topiclab.core.arrays import largest
from topiclab.report.contents import describe

Calls = Iterator[tuple[str, Callable[[], Any]]]
SETTINGS = ["few:10", "sotu:10", "sotu:50", "sotu:200", "20news:50"]


def drawn(plot: Callable[..., Any], *arguments: Any) -> None:
    plot(*arguments).savefig(BytesIO())
    plt.close("all")


def text_calls(corpus: tl.Corpus, scratch: Path) -> Calls:
    texts = corpus.texts or []
    pd.DataFrame({"text": texts}).to_csv(scratch / "texts.csv", index=False)
    yield "Corpus.from_texts", partial(tl.Corpus.from_texts, texts)
    yield "with stems", partial(tl.Corpus.from_texts, texts, stem=True)
    yield "with phrases", partial(tl.Corpus.from_texts, texts, phrases=True)
    yield "with passages", partial(tl.Corpus.from_texts, texts, passage_words=200)
    yield "read_corpus, CSV", partial(tl.read_corpus, scratch / "texts.csv")
    yield "encode", partial(corpus.encode, texts)
    yield "tfidf", partial(tl.tfidf, corpus)
    yield "search", partial(tl.search, corpus, "war and peace")
    yield "split_tokens", partial(tl.split_tokens, corpus)


def model_calls(corpus: tl.Corpus, K: int) -> Calls:
    weighted = tl.tfidf(corpus)
    on_counts = {
        **{f"LDA, {way}": tl.LDA(K, inference=way) for way in ("variational", "online")},
        "LDA, 100 Gibbs sweeps": tl.LDA(K, inference="gibbs", max_iter=100),
        "NMF, KL": tl.NMF(K, loss="kl"),
        **{name: getattr(tl, name)(K) for name in ("PLSA", "MixtureOfUnigrams", "CoClustering")},
    }
    names = ("NMF", "VectorQuantizer", "LSI", "PCA", "RandomProjection", "CX", "GreedySelection")
    pairs = [(name, model, corpus) for name, model in on_counts.items()]
    pairs += [(name, getattr(tl, name)(K), weighted) for name in names]
    pairs += [("KernelPCA, 3,000 rows", tl.KernelPCA(K), weighted[:3000])]
    corner = corpus.counts[:250, largest(corpus.counts.sum(axis=0), 250)]
    pairs += [("ExponentialFamilyPCA, 250 x 250", tl.ExponentialFamilyPCA(K, max_iter=20), corner)]
    for name, model, X in pairs:
        model.set_params(**{"random_state": 0} if hasattr(model, "random_state") else {})
        yield name, partial(model.fit, X)
        yield f"{name}: transform", partial(model.transform, X)


def lda_calls(corpus: tl.Corpus, K: int, scratch: Path) -> Calls:
    model, groups = tl.LDA(K, random_state=0), np.arange(len(corpus)) % 20
    yield "LDA", partial(model.fit, corpus)
    yield "LDA: transform", partial(model.transform, corpus)
    yield "top_words", model.top_words
    for call in (tl.perplexity, tl.coherence, tl.document_topics, tl.relevant_words):
        yield call.__name__, partial(call, model, corpus)
    yield "prevalence", partial(tl.prevalence, model, corpus, groups)
    yield "typical_documents", partial(tl.typical_documents, model, corpus, 0)
    yield "left_to_right, 100 rows", partial(tl.left_to_right_perplexity, model, corpus[:100])
    yield "diversity", partial(tl.diversity, model)
    yield "match_topics", partial(tl.match_topics, model, model)
    yield "save", partial(tl.save, model, scratch / "model.npz")
    yield "load", partial(tl.load, scratch / "model.npz")
    yield "plots.topics", partial(drawn, tl.plots.topics, model)
    yield "plots.trends", partial(drawn, tl.plots.trends, model, corpus, groups)
    yield "plots.document", partial(tl.plots.document, model, corpus, 0)
    found = model.topics_.proportions(corpus)
    yield "the report", partial(describe, model.topics_, corpus, *found, np.ones(K))


def measure(setting: str, scratch: Path) -> dict[str, float]:
    """Return the seconds of each call. A brief one runs twice, since the first may load code."""
    name, K = setting.split(":")
    corpus = corpora.load("sotu")[::50] if name == "few" else corpora.load(name)
    groups = (
        text_calls(corpus, scratch),
        lda_calls(corpus, int(K), scratch),
        model_calls(corpus, int(K)),
    )
    seconds = {}
    for label, call in (pair for group in groups for pair in group):
        first = timed(call)[0]
        seconds[label] = first if first > 1 else timed(call)[0]
        print(f"{setting} {label}: {seconds[label]:.3f}", file=sys.stderr, flush=True)
    return seconds


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        table = {setting: measure(setting, Path(folder)) for setting in sys.argv[1:] or SETTINGS}
    print(pd.DataFrame(table).round(3).to_string())
