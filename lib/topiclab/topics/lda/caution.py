"""Choose how cautiously a new document is folded in (lecture 12).

A few tokens can often be explained by either of two topics. The exact posterior hedges between
them, but folding in under a small alpha settles on one. A multiple of alpha restores the doubt.
"""

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.folding import fold_in
from topiclab.core.likelihood import log_likelihood
from topiclab.core.splits import split_tokens
from topiclab.topics.lda.warm_up import whole_tokens

MOST_WEIGHT = 2  # tokens: a prior that weighs this much has doubt enough
NONZEROS_TRIED = 20_000


def choose_caution(X: Counts, beta: Matrix, alpha: Vector) -> float:
    """Double the prior for as long as half of each document then predicts the rest better."""
    sample = X[X.sum(axis=1) > 0][:: 1 + X.nnz // NONZEROS_TRIED]
    observed, held_out = split_tokens(whole_tokens(sample))

    def score(caution: float) -> float:
        return log_likelihood(held_out, fold_in(observed, beta, caution * alpha), beta)

    caution, best = 1.0, score(1.0)
    while 2 * caution * alpha.sum() <= MOST_WEIGHT and (doubled := score(2 * caution)) > best:
        caution, best = 2 * caution, doubled
    return caution
