"""Collapsed Gibbs sampling for LDA (lecture 12).

Each token has one topic z. A sweep takes each token out of the counts in turn, and redraws it:

    P(z = k | the rest)  in proportion to  (n_dk + alpha_k) (n_wk + eta) / (n_k + V eta)

Griffiths and Steyvers (2004), "Finding scientific topics".
"""

from functools import partial
from itertools import count

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.compiling import kernel
from topiclab.core.fitting import Steps
from topiclab.core.threads import in_threads
from topiclab.core.validation import check_integer, check_whole_counts
from topiclab.topics.lda.blocks import grid_for, make_blocks
from topiclab.topics.lda.collapsed import (
    Tallies,
    learn_priors,
    left_out_score,
    with_seeds,
    without_seeds,
)
from topiclab.topics.lda.state import Posterior, Priors

# Blocks that run at once do not see each other's changes to n_k. That is negligible when n_k is
# large; a corpus with fewer tokens than this is swept as one block, which is exact.
FEWEST_FOR_THREADS = 50_000


@kernel
def sweep(
    documents: Vector,
    words: Vector,
    z: Vector,
    uniforms: Vector,
    evidence: Vector,
    n_dk: Matrix,
    n_wk: Matrix,
    n_k: Vector,
    alpha: Vector,
    eta: float,
) -> None:
    """Redraw each z in turn, keeping the counts in step. `evidence` receives its normalizer."""
    V, K = n_wk.shape
    per_token, weights = 1 / (n_k + V * eta), np.empty(K)
    for i in range(len(z)):
        d, w, old = documents[i], words[i], z[i]
        n_dk[d, old] -= 1
        n_wk[w, old] -= 1
        n_k[old] -= 1
        per_token[old] = 1 / (n_k[old] + V * eta)

        total = 0.0
        for k in range(K):
            weights[k] = (n_dk[d, k] + alpha[k]) * (n_wk[w, k] + eta) * per_token[k]
            total += weights[k]
        # The draw: lay the weights end to end, and find the one that covers a random point.
        # The old topic is laid first, since it is the likeliest.
        point, new = uniforms[i] * total - weights[old], old
        for k in range(K):
            if point < 0:
                break
            if k != old:
                point, new = point - weights[k], k
        z[i], evidence[i] = new, total

        n_dk[d, new] += 1
        n_wk[w, new] += 1
        n_k[new] += 1
        per_token[new] = 1 / (n_k[new] + V * eta)


def gibbs_steps(
    X: Counts, beta: Matrix, priors: Priors, burn_in: int, rng: np.random.Generator
) -> Steps[Posterior]:
    """Sweep for ever from the topics beta. Yields the log-probability of the left-out tokens.

    During `burn_in` sweeps the priors are learned. After it they stay fixed, and the counts that
    are yielded are the mean over the sweeps since.
    """
    check_whole_counts(X, "Gibbs sampling")
    mean = np.zeros(beta.T.shape)
    for sweeps, (state, objective) in enumerate(chain(X, beta, priors, burn_in, rng), 1):
        if sweeps > burn_in:
            mean += (state.n_wk - mean) / (sweeps - burn_in)
        alpha, eta = state.priors.alpha, state.priors.eta
        yield Posterior(without_seeds(mean, priors), alpha, eta), objective


def sweeps_to_discard(burn_in: int | None, max_iter: int) -> int:
    """Return `burn_in` if it leaves a sweep to average. Unset, it is half of them."""
    burn_in = max_iter // 2 if burn_in is None else burn_in
    check_integer("burn_in", burn_in, least=0)
    if burn_in >= max_iter:
        raise ValueError(f"burn_in={burn_in} leaves none of max_iter={max_iter} sweeps.")
    return burn_in


def chain(
    X: Counts, beta: Matrix, priors: Priors, burn_in: int, rng: np.random.Generator
) -> Steps[Tallies]:
    """Yield the counts after each sweep. Each of the first `burn_in` also improves the priors."""
    (K, V), lengths = beta.shape, X.sum(axis=1)
    tokens = _one_entry_per_token(X)
    grid = grid_for(tokens.nnz) if tokens.nnz >= FEWEST_FOR_THREADS else 1
    documents, words, _, diagonals = make_blocks(tokens, grid)
    # Each block has its own random numbers, so the order in which threads take them is immaterial.
    dice = {i: np.random.default_rng(rng.integers(2**63)) for blocks in diagonals for i in blocks}
    z = _first_topics(words, beta, rng)
    n_dk = _tally(documents, z, len(lengths), K)
    n_wk = with_seeds(_tally(words, z, V, K).T, priors).astype(np.int32, order="C")
    n_k = n_wk.sum(axis=0, dtype=float)

    def sweep_block(alpha: Vector, eta: float, i: slice) -> tuple[Vector, float]:
        """Sweep a block on its own copy of n_k. Returns the change in that, and log-evidence."""
        own, evidence = n_k.copy(), np.empty(i.stop - i.start)
        uniforms = dice[i].random(len(evidence))
        sweep(documents[i], words[i], z[i], uniforms, evidence, n_dk, n_wk, own, alpha, eta)
        return own - n_k, np.log(evidence).sum()

    for iteration in count():
        log_evidence = 0.0
        for diagonal in diagonals:
            changes = in_threads(partial(sweep_block, priors.alpha, priors.eta), diagonal)
            n_k += sum(change for change, _ in changes)
            log_evidence += sum(part for _, part in changes)

        objective = left_out_score(log_evidence, lengths, priors.alpha)
        if iteration < burn_in:
            priors = learn_priors(priors, n_dk, n_wk)
        yield Tallies(n_dk, n_wk, priors), objective


def _one_entry_per_token(X: Counts) -> Counts:
    """Return X with a count of 3 stored as three entries of 1."""
    repeats = X.data.astype(np.int64)
    words, starts = X.indices.repeat(repeats), np.r_[0, repeats.cumsum()][X.indptr]
    return sparse.csr_array((np.ones(len(words), np.int8), words, starts), shape=X.shape)


def _first_topics(words: Vector, beta: Matrix, rng: np.random.Generator) -> Vector:
    """Draw each token's topic in proportion to beta_kw, by one search of all words' shares."""
    cumulative = (beta / beta.sum(axis=0)).T.cumsum()  # word w's topics cover w to w + 1
    return (cumulative.searchsorted(words + rng.random(len(words))) % len(beta)).astype(np.uint32)


def _tally(rows: Vector, z: Vector, n_rows: int, K: int) -> Matrix:
    cells = rows.astype(np.int64) * K + z
    return np.bincount(cells, minlength=n_rows * K).reshape(n_rows, K).astype(np.int32)
