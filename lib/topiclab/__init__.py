"""A course on topic models, and the library that its lectures build."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topiclab import datasets
from topiclab.core.splits import split_tokens
from topiclab.evaluation import retrieval
from topiclab.evaluation.coherence import coherence, diversity
from topiclab.evaluation.interpretation import (
    document_topics,
    prevalence,
    relevant_words,
    typical_documents,
)
from topiclab.evaluation.matching import match_topics
from topiclab.evaluation.perplexity import left_to_right_perplexity, perplexity, token_perplexity
from topiclab.evaluation.stability import stability
from topiclab.factorization.coclustering import CoClustering
from topiclab.factorization.exponential_pca import ExponentialFamilyPCA
from topiclab.factorization.lsi import LSI
from topiclab.factorization.nmf import NMF
from topiclab.factorization.pca import PCA
from topiclab.factorization.vector_quantizer import VectorQuantizer
from topiclab.reduction import volumes
from topiclab.reduction.cx import CX
from topiclab.reduction.greedy import GreedySelection
from topiclab.reduction.kernel_pca import KernelPCA
from topiclab.reduction.random_projection import RandomProjection, jl_dimension
from topiclab.selection import best_k, scoreboard, sweep
from topiclab.storage import load, save
from topiclab.text.corpus import Corpus
from topiclab.text.readers.read import read_corpus
from topiclab.text.readers.stream import CorpusStream
from topiclab.text.search import search
from topiclab.text.tokenizer import tokenize
from topiclab.text.weighting import inverse_document_frequency, tfidf
from topiclab.topics.lda.model import LDA
from topiclab.topics.mixture import MixtureOfUnigrams
from topiclab.topics.plsa import PLSA
from topiclab.topics.unigram import Unigram

__all__ = [
    "CX",
    "LDA",
    "LSI",
    "NMF",
    "PCA",
    "PLSA",
    "CoClustering",
    "Corpus",
    "CorpusStream",
    "ExponentialFamilyPCA",
    "GreedySelection",
    "KernelPCA",
    "MixtureOfUnigrams",
    "RandomProjection",
    "Unigram",
    "VectorQuantizer",
    "best_k",
    "check",
    "coherence",
    "datasets",
    "diversity",
    "document_topics",
    "inverse_document_frequency",
    "jl_dimension",
    "left_to_right_perplexity",
    "load",
    "match_topics",
    "perplexity",
    "plots",
    "prevalence",
    "read_corpus",
    "relevant_words",
    "retrieval",
    "save",
    "scoreboard",
    "search",
    "split_tokens",
    "stability",
    "sweep",
    "tfidf",
    "token_perplexity",
    "tokenize",
    "typical_documents",
    "volumes",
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
