"""Judge topics by their top words: do they occur together, and do topics differ? (lecture 13)"""

from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, largest
from topiclab.core.base import Model
from topiclab.core.validation import check_choice, check_integer, tidy_sparse

EPSILON = 1e-12  # added to a pair's probability, as by Röder, Both and Hinneburg (2015)


def coherence(model: Model, reference: Any, measure: str = "npmi", n: int = 10) -> Vector:
    """Return each topic's mean score over the pairs among its n top words. Higher is better.

    With p the share of the reference's documents that hold a word, or both words of a pair,

        "npmi"   log(p_ij / (p_i p_j)) / -log p_ij      from -1 to 1
        "umass"  log(p_ij / p_j), j being the word that ranks higher

    A word that the reference lacks is taken to be in one document, with none of the others.
    Two words that are in every document have an NPMI of 0.
    """
    check_choice("measure", measure, ["npmi", "umass"])
    check_integer("n", n, least=2)
    X = tidy_sparse(model.check_documents(reference))
    top = largest(model.components_, n)
    later, earlier = np.tril_indices(top.shape[1], -1)
    together = _documents_with_both(X, top)
    alone = np.maximum(together.diagonal(axis1=1, axis2=2), 1) / X.shape[0]
    both = together[:, later, earlier] / X.shape[0] + EPSILON
    if measure == "umass":
        return np.log(both / alone[:, earlier]).mean(axis=1)
    npmi = np.log(both / (alone[:, later] * alone[:, earlier])) / -np.log(both)
    return np.where(both < 1, npmi, 0).mean(axis=1)


def diversity(model: Model, n: int = 10) -> float:
    """Return the share of distinct words among all the topics' n top words: 1 if none repeats."""
    top = model.top_words(n).to_numpy()
    return len(set(top.ravel())) / top.size


def _documents_with_both(X: Counts, top: Matrix) -> Matrix:
    """For each topic, return the n x n counts of documents that hold both of two top words."""
    words, place = np.unique(top, return_inverse=True)
    documents, columns = X[:, words].nonzero()
    present = np.zeros((len(words), X.shape[0] + -X.shape[0] % 64), dtype=bool)
    present[columns, documents] = True
    bits = np.packbits(present, axis=1).view(np.uint64)  # 64 documents to a number
    return np.array([np.bitwise_count(b[:, None] & b).sum(axis=2) for b in bits[place]])
