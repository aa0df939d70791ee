"""What CVB0 and Gibbs sampling share: their objective, and learning the priors."""

from typing import NamedTuple

import numpy as np

from topiclab.core.arrays import Matrix, Vector
from topiclab.topics.lda.state import Priors
from topiclab.topics.priors import learn_asymmetric, learn_symmetric, on_alpha, on_eta


class Tallies(NamedTuple):
    """The tokens of each topic by document and by word, seeds included, and the priors in force."""

    n_dk: Matrix
    n_wk: Matrix
    priors: Priors


def with_seeds(n_kw: Matrix, priors: Priors) -> Matrix:
    """Return n_wk with the seed words' pseudo-counts, as tokens that no sweep ever moves."""
    return n_kw.T if priors.seeds is None else (n_kw + priors.seeds).T


def without_seeds(n_wk: Matrix, priors: Priors) -> Matrix:
    """Return n_kw for the corpus's own tokens."""
    return n_wk.T if priors.seeds is None else n_wk.T - priors.seeds


def left_out_score(log_evidence: float, lengths: Vector, alpha: Vector) -> float:
    """Return sum log P(token | all the others), given the sum of a sweep's log-normalizers."""
    return log_evidence - lengths @ np.log(np.maximum(lengths - 1, 0) + alpha.sum())


def learn_priors(priors: Priors, n_dk: Matrix, n_wk: Matrix) -> Priors:
    """Move the priors that are not fixed towards those that best explain the counts."""
    if priors.learn_alpha:
        priors = priors._replace(alpha=learn_asymmetric(n_dk, priors.alpha, on_alpha(len(n_dk))))
    if priors.learn_eta:
        priors = priors._replace(eta=learn_symmetric(n_wk.T, priors.eta, on_eta(len(n_dk))))
    return priors
