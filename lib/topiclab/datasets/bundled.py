"""The data that comes with the package. Scripts in tools/ rebuild the files."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import Matrix, Vector
from topiclab.text.corpus import Corpus
from topiclab.text.lexicon import Lexicon

DATA = Path(__file__).parent / "data"


def state_of_the_union(**options: Any) -> Corpus:
    """Return the paragraphs of 50 words or more from 237 addresses, 1790-2026, in date order.

    The metadata has `year`, `president` and `party`. Options go to `Corpus.from_texts`.

    The texts are in the public domain. Please cite their source: Gerhard Peters and John T.
    Woolley, The American Presidency Project, University of California, Santa Barbara.

    >>> import topiclab as tl
    >>> tl.datasets.state_of_the_union()
    Corpus(14,918 documents, 10,506 words, 778,578 tokens)
    """
    table = pd.read_csv(DATA / "state_of_the_union.csv.xz")
    return Corpus.from_texts(table.pop("text").tolist(), table, **{"clean": False, **options})


def fashion_mnist() -> tuple[Matrix, Vector]:
    """Return 2,000 pictures of clothes, as rows of 28 x 28 pixels from 0 to 1, and their kinds.

    From Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando; MIT licence.

    >>> import topiclab as tl
    >>> pictures, kinds = tl.datasets.fashion_mnist()
    >>> pictures.shape, len(set(kinds))
    ((2000, 784), 10)
    """
    kinds = ["T-shirt", "trousers", "pullover", "dress", "coat"]
    kinds += ["sandal", "shirt", "sneaker", "bag", "ankle boot"]
    with np.load(DATA / "fashion_mnist.npz") as file:
        return file["images"] / 255, np.array(kinds)[file["labels"]]


def toy() -> Corpus:
    """Return the six documents that the course works by hand.

    Two are about the sea and three about money; the last is about both. `bank` has a sense in each.

    >>> import topiclab as tl
    >>> tl.datasets.toy().texts[0]
    'ship ship sea bank'
    """
    texts = [
        "ship ship sea bank",
        "ship sea sea sea",
        "tax tax loan bank",
        "tax loan loan bank",
        "tax loan bank bank",
        "ship sea tax loan",
    ]
    words = ["ship", "sea", "bank", "tax", "loan"]
    counts = [[text.split().count(word) for word in words] for text in texts]
    return Corpus(counts, words, texts, lexicon=Lexicon())
