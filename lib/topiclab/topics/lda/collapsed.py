"""What CVB0 and Gibbs sampling share: a plan for sweeping in parallel, and learning the priors."""

from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, at_rows
from topiclab.topics.lda.state import Priors
from topiclab.topics.priors import learn_asymmetric, learn_symmetric

GRID = 8  # fixed, so that the order of the updates does not depend on the number of threads


class Blocks(NamedTuple):
    """The nonzeros of X, sorted into a GRID x GRID array of document x word blocks.

    Blocks on one wrapped diagonal share no document and no word, so threads can sweep them at
    once without locks. Block b holds the entries from `starts[b]` up to `starts[b + 1]`.
    """

    starts: Vector
    documents: Vector
    words: Vector
    counts: Vector


def make_blocks(X: Counts, grid: int = GRID) -> Blocks:
    """Cut the documents, and the words, into runs with about equal numbers of nonzeros."""
    per_word = np.bincount(X.indices, minlength=X.shape[1])
    before_row, before_word = X.indptr[:-1].astype(np.int64), per_word.cumsum() - per_word
    row_run, word_run = ((n * grid // X.nnz).astype(np.uint8) for n in (before_row, before_word))
    block = at_rows(X, row_run * grid) + word_run[X.indices]
    order = np.argsort(block, kind="stable")
    return Blocks(
        np.r_[0, np.bincount(block, minlength=grid**2).cumsum()].astype(np.uint64),
        at_rows(X, np.arange(X.shape[0], dtype=np.uint32))[order],
        X.indices.astype(np.uint32)[order],
        X.data.astype(np.float32)[order],
    )


def left_out_score(log_evidence: float, lengths: Vector, alpha: Vector) -> float:
    """Return sum log P(token | all the others), given the sum of a sweep's log-normalizers."""
    return log_evidence - lengths @ np.log(np.maximum(lengths - 1, 0) + alpha.sum())


def learn_priors(priors: Priors, n_dk: Matrix, n_wk: Matrix) -> Priors:
    """Move the priors that are not fixed towards those that best explain the counts."""
    if priors.learn_alpha:
        # A fraction of a token is mostly doubt. Taken at face value, it makes documents look more
        # mixed than they are: on real text, alpha came out three times what Gibbs sampling finds.
        sharpened = n_dk * np.minimum(n_dk, 1) ** 2
        priors = priors._replace(alpha=learn_asymmetric(sharpened, priors.alpha))
    if priors.learn_eta:
        priors = priors._replace(eta=learn_symmetric(n_wk.T, priors.eta))
    return priors
