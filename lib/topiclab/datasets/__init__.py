"""Corpora to learn on: real ones, and synthetic ones whose true topics are known."""

from topiclab.datasets.bundled import fashion_mnist, state_of_the_union, toy
from topiclab.datasets.research import Collection, associated_press, cranfield, med
from topiclab.datasets.synthetic import (
    Sample,
    bars,
    random_topics,
    sample_lda,
    sample_mixture,
    sample_plsa,
    sample_unigram,
)

__all__ = [
    "Collection",
    "Sample",
    "associated_press",
    "bars",
    "cranfield",
    "fashion_mnist",
    "med",
    "random_topics",
    "sample_lda",
    "sample_mixture",
    "sample_plsa",
    "sample_unigram",
    "state_of_the_union",
    "toy",
]
