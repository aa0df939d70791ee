"""Judge topics by their top words: do they occur together, and do topics differ? (lecture 13)"""

from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, largest
from topiclab.core.documents import in_columns
from topiclab.core.validation import check_choice, check_integer, tidy_sparse
from topiclab.core.word_tables import WordTables

EPSILON = 1e-12  # added to a pair's probability, as by Röder, Both and Hinneburg (2015)


def coherence(model: WordTables, reference: Any, measure: str = "npmi", n: int = 10) -> Vector:
    """Return each topic's mean score over the pairs among its n top words. Higher is better.

    With p the share of the reference's documents that hold a word, or both words of a pair,

        "npmi"   log(p_ij / (p_i p_j)) / -log p_ij      from -1 to 1
        "umass"  log(p_ij / p_j), j being the word that ranks higher

    A word that the reference lacks is taken to be in one document, with none of the others.
    Two words that are in every document have an NPMI of 0. A topic of which the reference has
    no top word at all gets NaN.

    >>> import topiclab as tl
    >>> topics = tl.Topics([[2, 1, 0], [0, 1, 2]], ["ship", "sea", "tax"])
    >>> reference = tl.Corpus.from_texts(["ship sea", "ship sea", "tax", "tax"])
    >>> tl.coherence(topics, reference, n=2).round(1)
    array([ 1. , -0.9])
    """
    check_choice("measure", measure, ["npmi", "umass"])
    check_integer("n", n, least=2)
    model.check_fitted()
    passages = in_columns(reference, model.vocabulary_, model.lexicon_).counts
    X, top = tidy_sparse(model.check_documents(passages)), largest(model.components_, n)
    if X.nnz == 0:
        raise ValueError("The reference has no word that the model knows.")
    if top.shape[1] < 2:
        return np.full(len(top), np.nan)  # one word makes no pair
    later, earlier = np.tril_indices(top.shape[1], -1)
    together = _documents_with_both(X, top)
    alone = np.maximum(together.diagonal(axis1=1, axis2=2), 1) / X.shape[0]
    both = together[:, later, earlier] / X.shape[0] + EPSILON
    if measure == "umass":
        scores = np.log(both / alone[:, earlier])
    else:
        npmi = np.log(both / (alone[:, later] * alone[:, earlier])) / -np.log(both)
        scores = np.where(both < 1, npmi, 0)
    return np.where(together.any(axis=(1, 2)), scores.mean(axis=1), np.nan)


def diversity(model: WordTables, n: int = 10) -> float:
    """Return the share of distinct words among all the topics' n top words: 1 if none repeats.

    >>> import topiclab as tl
    >>> tl.diversity(tl.Topics([[2, 1, 0], [0, 1, 2]]), n=2)
    0.75
    """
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
