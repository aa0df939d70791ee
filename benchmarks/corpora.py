"""The corpora that the races run on. All but the first are read from TOPICLAB_DATA."""

import gzip
import tarfile
from collections.abc import Callable
from functools import cache

import topiclab as tl
from topiclab.datasets.archives import data_folder
from topiclab.text.count_formats import parse_uci


def kos() -> tl.Corpus:
    with gzip.open(data_folder() / "docword.kos.txt.gz", "rt") as lines:
        return tl.Corpus(parse_uci(lines), (data_folder() / "vocab.kos.txt").read_text().split())


def newsgroups() -> tl.Corpus:
    with tarfile.open(data_folder() / "20news.tar.gz") as tar:
        posts = [file.read() for member in tar if (file := tar.extractfile(member))]
    return tl.Corpus.from_texts([post.decode("latin-1") for post in posts], clean=False)


LOADERS: dict[str, Callable[[], tl.Corpus]] = {
    "sotu": tl.datasets.state_of_the_union,
    "ap": tl.datasets.associated_press,
    "kos": kos,
    "20news": newsgroups,
}


@cache
def load(name: str) -> tl.Corpus:
    return LOADERS[name]()
