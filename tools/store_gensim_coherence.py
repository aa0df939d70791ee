# /// script
# requires-python = "==3.13.*"
# dependencies = ["gensim==4.4.0"]
# ///
"""Store gensim's coherence of some topics, with its input, for the tests to compare with.

Usage: uv run --no-project tools/store_gensim_coherence.py

gensim has no wheel for the Pythons that topiclab runs on, so this imports nothing of ours.
"""

import csv
import json
import lzma
import re
from pathlib import Path

import gensim
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

ROOT = Path(__file__).parents[1]
SPEECHES = ROOT / "lib/topiclab/datasets/data/state_of_the_union.csv.xz"
TARGET = ROOT / "tests/data/peers/gensim_coherence.json"
TOPICS = [
    "treasury revenue debt public money year fiscal banks gold currency",
    "war army navy military service force defense officers vessels naval",
    "world peace nations freedom security free people america economic allies",
    "government states united congress treaty citizens law power constitution union",
    "children gold navy treaty schools indians tax railroad health mexico",  # many never meet
]


def main() -> None:
    topics = [topic.split() for topic in TOPICS]
    wanted = {word for topic in topics for word in topic}
    with lzma.open(SPEECHES, "rt", encoding="utf-8") as file:
        paragraphs = [row["text"].lower() for row in csv.DictReader(file)][::40]
    # Other words change no score. One stays, so that gensim meets no empty document.
    texts = [["other", *sorted(wanted & set(re.findall("[a-z]+", text)))] for text in paragraphs]
    settings = {"texts": texts, "dictionary": Dictionary(texts), "window_size": 10_000}
    scores = {
        measure: CoherenceModel(
            topics=topics, coherence=measure, processes=1, **settings
        ).get_coherence_per_topic()
        for measure in ("c_npmi", "u_mass")
    }
    documents = [" ".join(text) for text in texts]
    stored = {"gensim": gensim.__version__, "topics": TOPICS, **scores, "documents": documents}
    TARGET.parent.mkdir(exist_ok=True)
    TARGET.write_text(json.dumps(stored, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
