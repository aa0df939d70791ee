"""Every class that a saved file may name. A new model, and its rule, each need a line here."""

from topiclab.core.base import Model
from topiclab.core.folding import FoldIn
from topiclab.factorization.coclustering import BestBlock, CoClustering
from topiclab.factorization.exponential_pca import ExponentialFamilyPCA
from topiclab.factorization.lsi import LSI
from topiclab.factorization.nmf import NMF, BestWeights
from topiclab.factorization.pca import PCA
from topiclab.factorization.vector_quantizer import VectorQuantizer
from topiclab.reduction.cx import CX
from topiclab.reduction.greedy import GreedySelection
from topiclab.reduction.kernel_pca import KernelPCA
from topiclab.reduction.random_projection import RandomProjection
from topiclab.text.lexicon import Lexicon
from topiclab.text.tokenizer import AbsentTokenizer
from topiclab.topics.lda.model import LDA
from topiclab.topics.lda.variational import MeanField
from topiclab.topics.mixture import MixtureOfUnigrams, OneTopicEach
from topiclab.topics.plsa import PLSA, Tempered
from topiclab.topics.unigram import Unigram

# The names are part of the saved format, so they stay even if a class is renamed.
MODELS: dict[str, type[Model]] = {
    "CoClustering": CoClustering,
    "CX": CX,
    "ExponentialFamilyPCA": ExponentialFamilyPCA,
    "GreedySelection": GreedySelection,
    "KernelPCA": KernelPCA,
    "LDA": LDA,
    "LSI": LSI,
    "MixtureOfUnigrams": MixtureOfUnigrams,
    "NMF": NMF,
    "PCA": PCA,
    "PLSA": PLSA,
    "RandomProjection": RandomProjection,
    "Unigram": Unigram,
    "VectorQuantizer": VectorQuantizer,
}
PARTS: dict[str, type] = {  # dataclasses, which are saved field by field
    "AbsentTokenizer": AbsentTokenizer,
    "BestBlock": BestBlock,
    "BestWeights": BestWeights,
    "FoldIn": FoldIn,
    "Lexicon": Lexicon,
    "MeanField": MeanField,
    "OneTopicEach": OneTopicEach,
    "Tempered": Tempered,
}
