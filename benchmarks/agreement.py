"""How well `tl.find_topics` agrees with people's labels, given their number as K.

Usage: python -m benchmarks.agreement
"""

import re
import tarfile

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import topiclab as tl
from topiclab.datasets.archives import data_folder

SEEDS = range(5)
QUOTATION = re.compile(r"^[>|]|^In article|(?:writes|wrote|says|said):")


def banking(seed: int) -> tuple[list[str], list[str]]:
    files = [data_folder() / f"banking77_{part}.csv" for part in ("train", "test")]
    table = pd.concat(map(pd.read_csv, files))
    return table["text"].tolist(), table["category"].tolist()


def newsgroups(seed: int) -> tuple[list[str], list[str]]:
    """Return 6,000 posts, another sample for each seed, without headers or quoted lines."""
    with tarfile.open(data_folder() / "20news.tar.gz") as tar:
        posts = [(each.name, file.read()) for each in tar if (file := tar.extractfile(each))]
    texts, labels = [], []
    for d in np.random.default_rng(100 + seed).permutation(len(posts))[:6000]:
        name, post = posts[d]
        lines = post.decode("latin-1").partition("\n\n")[2].split("\n")
        texts.append("\n".join(line for line in lines if not QUOTATION.search(line)))
        labels.append(name.split("/")[-2])
    return texts, labels


def agreement(texts: list[str], labels: list[str], model: str, clean: bool, seed: int) -> float:
    """Count as `topiclab fit` does. The documents that get no topic are one more group."""
    corpus = tl.Corpus.from_texts(texts, passage_words=200, clean=clean)
    K = len(set(labels))
    found = tl.find_topics(corpus, K, model=model, clean=clean, random_state=seed, tell=None)
    main = tl.document_topics(found, corpus).assign(none=0).fillna(-1).to_numpy().argmax(axis=1)
    return adjusted_mutual_info_score(labels, main)


if __name__ == "__main__":
    for load in (banking, newsgroups):
        samples = [load(seed) for seed in SEEDS]
        for model, clean in [("lda", False), ("lda", True), ("mixture", True)]:
            scores = [agreement(*samples[seed], model, clean, seed) for seed in SEEDS]
            figures = f"{np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})"
            print(f"{load.__name__}, {model}, clean={clean}: {figures}", flush=True)
