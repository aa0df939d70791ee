"""Store what tomotopy and MALLET make of a small corpus, to test the manual's recipes on.

Usage: python tools/store_other_topics.py

It needs the `bench` extra, and `mallet` on the PATH.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tomotopy

import topiclab as tl

TARGET = Path(__file__).parents[1] / "tests/data/peers"
WORDS = ["ship", "sea", "sail", "null", "nan", "void", "tax", "loan", "débt"]
BETA = np.repeat(np.eye(3), 3, axis=1) * np.tile([0.5, 0.3, 0.2], 3)


def store_tomotopy(documents: list[list[str]]) -> None:
    lda = tomotopy.LDAModel(k=3, seed=0)
    for words in documents:
        lda.add_doc(words)
    lda.train(200, workers=1)
    stored = {
        "version": tomotopy.__version__,
        "texts": [" ".join(words) for words in documents],
        "used_vocabs": list(lda.used_vocabs),
        "alpha": lda.alpha.tolist(),
        "topics": [lda.get_topic_word_dist(k).tolist() for k in range(lda.k)],
        "counts": lda.get_count_by_topics().tolist(),
        "theta": [document.get_topic_dist().tolist() for document in lda.docs],
    }
    (TARGET / "tomotopy_lda.json").write_text(json.dumps(stored) + "\n", encoding="utf-8")


def store_mallet(documents: list[list[str]]) -> None:
    lines = [f"{d}\tnone\t{' '.join(words)}\n" for d, words in enumerate(documents)]
    commands = [
        r"import-file --input texts --output corpus --keep-sequence --token-regex \p{L}+",
        "train-topics --input corpus --num-topics 3 --optimize-interval 10 --random-seed 1 "
        "--topic-word-weights-file weights.txt --output-topic-keys keys.txt "
        "--output-doc-topics theta.txt",
    ]
    (TARGET / "mallet").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        Path(scratch, "texts").write_text("".join(lines), encoding="utf-8")
        for command in commands:
            subprocess.run(["mallet", *command.split()], cwd=scratch, check=True)
        for path in Path(scratch).glob("*.txt"):
            path.copy_into(TARGET / "mallet")


if __name__ == "__main__":
    corpus = tl.datasets.sample_lda(0.2, BETA, 40, 30, random_state=0).corpus
    documents = [np.repeat(WORDS, row).tolist() for row in corpus.counts.toarray()]
    store_tomotopy(documents)
    store_mallet(documents)
