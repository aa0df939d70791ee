"""What CVB0 and Gibbs sampling share: their objective, and learning the priors."""

import numpy as np

from topiclab.core.arrays import Matrix, Vector
from topiclab.topics.lda.state import Priors
from topiclab.topics.priors import learn_asymmetric, learn_symmetric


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
