"""A course on topic models, and the library that its lectures build."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topiclab import datasets
from topiclab.core.splits import split_tokens
from topiclab.evaluation.matching import match_topics
from topiclab.evaluation.perplexity import perplexity
from topiclab.factorization.coclustering import CoClustering
from topiclab.factorization.nmf import NMF
from topiclab.text.corpus import Corpus
from topiclab.text.search import search
from topiclab.text.tokenizer import tokenize
from topiclab.text.weighting import inverse_document_frequency, tfidf
from topiclab.topics.lda.model import LDA
from topiclab.topics.mixture import MixtureOfUnigrams
from topiclab.topics.plsa import PLSA
from topiclab.topics.unigram import Unigram

__all__ = [
    "LDA",
    "NMF",
    "PLSA",
    "CoClustering",
    "Corpus",
    "MixtureOfUnigrams",
    "Unigram",
    "check",
    "datasets",
    "inverse_document_frequency",
    "match_topics",
    "perplexity",
    "plots",
    "search",
    "split_tokens",
    "tfidf",
    "tokenize",
]

if TYPE_CHECKING:
    from topiclab import plots
    from topiclab.course.checker import check


def __getattr__(name: str) -> Any:
    # Matplotlib and the exercise checks load on first use, to keep `import topiclab` quick.
    if name == "plots":
        return import_module("topiclab.plots")
    if name == "check":
        return import_module("topiclab.course.checker").check
    raise AttributeError(f"module 'topiclab' has no attribute {name!r}")
