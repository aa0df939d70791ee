"""Learn the priors for CVB0 and online inference, from a short run of Gibbs sampling (lecture 12).

The probability of the counts is a formula for whole counts that were really drawn. Theirs are
averages, which are smoother than any draw. Priors that are fitted to them come out too large,
which makes the next averages smoother still, until every topic is the same.
"""

from itertools import islice

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows, with_values
from topiclab.topics.lda.collapsed import Tallies, with_seeds, without_seeds
from topiclab.topics.lda.gibbs import chain
from topiclab.topics.lda.state import Priors

DRIFT = 0.14  # the run may end once its second half moves the log of each prior by less than this
FEWEST_SWEEPS, MOST_SWEEPS = 10, 400
# A small corpus says little in each sweep, and its priors can creep for a hundred sweeps. So the
# run redraws at least this many tokens; past USUAL_K topics, fewer in proportion.
LEAST_DRAWS, USUAL_K = 7_000_000, 20
MOST_TOKENS_PER_NONZERO = 10  # text has under 2; more would only make the sweeps slow


def warm_up(
    X: Counts, beta: Matrix, priors: Priors, max_iter: int, rng: np.random.Generator
) -> Tallies:
    """Sample from the topics beta until the priors settle. Returns them, with the last counts."""
    tokens, n_sweeps = whole_tokens(X), min(max_iter, MOST_SWEEPS)
    fewest = max(FEWEST_SWEEPS, LEAST_DRAWS * min(1, USUAL_K / len(beta)) / tokens.sum())
    sizes: list[Vector] = []
    for state, _ in islice(chain(tokens, beta, priors, n_sweeps, rng), n_sweeps):
        alpha, eta = state.priors.alpha.mean(), state.priors.eta
        sizes.append(np.log([alpha, eta]))
        drift = np.abs(sizes[-1] - sizes[len(sizes) // 2]).max()
        # The more topics each document mixes, the more slowly the chain tells them apart.
        if len(sizes) >= max(fewest, MOST_SWEEPS * alpha**2) and drift < DRIFT:
            break

    # Share out X's own counts as the sampled tokens are shared out.
    n_dk = normalize_rows(state.n_dk) * X.sum(axis=1)[:, None]
    n_kw = normalize_rows(without_seeds(state.n_wk, priors).T).T * X.sum(axis=0)
    return Tallies(n_dk, with_seeds(n_kw, priors), state.priors)


def whole_tokens(X: Counts) -> Counts:
    """Return X in whole counts: fractions are rounded up, and huge counts are scaled down."""
    scale = min(1, MOST_TOKENS_PER_NONZERO / X.data.mean())
    return with_values(X, np.ceil(scale * X.data))
