"""Collapsed Gibbs sampling for LDA (lecture 12).

Each token has one topic z. A sweep takes each token out of the counts in turn, and redraws it:

    P(z = k | the rest)  in proportion to  (n_dk + alpha_k) (n_wk + eta) / (n_k + V eta)

Griffiths and Steyvers (2004), "Finding scientific topics".
"""

from itertools import count

import numba
import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.fitting import Steps
from topiclab.core.validation import check_whole_counts
from topiclab.topics.lda.collapsed import GRID, learn_priors, left_out_score, make_blocks
from topiclab.topics.lda.state import Posterior, Priors

# Blocks that run at once do not see each other's changes to n_k. That is negligible when n_k is
# large; a corpus with fewer tokens than this is swept as one block, which is exact.
FEWEST_FOR_THREADS = 50_000


# No fast math: one draw that is rounded another way would send the whole chain elsewhere.
@numba.njit(cache=True, parallel=True, error_model="numpy")
def sweep(
    starts: Vector,
    documents: Vector,
    words: Vector,
    z: Vector,
    n_dk: Matrix,
    n_wk: Matrix,
    n_k: Vector,
    alpha: Vector,
    eta: float,
    uniforms: Vector,
    evidence: Vector,
) -> None:
    """Redraw every z, keeping the counts in step. `evidence` receives each draw's normalizer."""
    (V, K), grid = n_wk.shape, int(np.sqrt(len(starts)))
    for diagonal in range(grid):
        changes = np.zeros((grid, K))
        for row in numba.prange(grid):
            block = row * grid + (row + diagonal) % grid
            totals, cumulative = np.empty(K), np.empty(K)
            per_token = np.empty(K)
            for k in range(K):
                totals[k], per_token[k] = n_k[k], 1 / (n_k[k] + V * eta)
            for i in range(starts[block], starts[block + 1]):
                d, w = documents[i], words[i]
                _count(-1, d, w, z[i], n_dk, n_wk, totals, per_token, V * eta)
                total = 0.0
                for k in range(K):
                    total += (n_dk[d, k] + alpha[k]) * (n_wk[w, k] + eta) * per_token[k]
                    cumulative[k] = total
                point, passed = uniforms[i] * total, 0
                for k in range(K):
                    passed += cumulative[k] < point
                z[i], evidence[i] = passed, total
                _count(+1, d, w, z[i], n_dk, n_wk, totals, per_token, V * eta)
            for k in range(K):
                changes[row, k] = totals[k] - n_k[k]
        for row in range(grid):
            for k in range(K):
                n_k[k] += changes[row, k]


@numba.njit(cache=True, inline="always", error_model="numpy")
def _count(
    change: int,
    d: int,
    w: int,
    k: int,
    n_dk: Matrix,
    n_wk: Matrix,
    totals: Vector,
    per_token: Vector,
    prior: float,
) -> None:
    n_dk[d, k] += change
    n_wk[w, k] += change
    totals[k] += change
    per_token[k] = 1 / (totals[k] + prior)


def gibbs_steps(
    X: Counts, beta: Matrix, priors: Priors, burn_in: int, rng: np.random.Generator
) -> Steps[Posterior]:
    """Sweep for ever from the topics beta. Yields the log-probability of the left-out tokens.

    During `burn_in` sweeps the priors are learned. After it they stay fixed, and the counts that
    are yielded are the mean over the sweeps since.
    """
    check_whole_counts(X, "Gibbs sampling")
    (K, V), lengths = beta.shape, X.sum(axis=1)
    blocks = make_blocks(X, GRID if lengths.sum() >= FEWEST_FOR_THREADS else 1)
    repeats = blocks.counts.astype(np.int64)
    starts = np.r_[0, repeats.cumsum()][blocks.starts].astype(np.uint64)
    documents, words = blocks.documents.repeat(repeats), blocks.words.repeat(repeats)

    z = _first_topics(words, beta, rng)
    n_dk, n_wk = _tally(documents, z, len(lengths), K), _tally(words, z, V, K)
    seeded = np.int32(0) if priors.seeds is None else priors.seeds.T.astype(np.int32)
    n_wk += seeded  # they count as tokens that no sweep ever moves
    n_k, evidence, mean = n_wk.sum(axis=0, dtype=float), np.empty(len(z)), np.zeros((V, K))
    for iteration in count():
        # Rounding the priors hides the last digits, which differ from one computer to the next.
        alpha, eta = priors.alpha.astype(np.float32).astype(float), float(np.float32(priors.eta))
        uniforms = rng.random(len(z))
        sweep(starts, documents, words, z, n_dk, n_wk, n_k, alpha, eta, uniforms, evidence)

        n_samples = iteration + 1 - burn_in
        if n_samples > 0:
            mean += (n_wk - seeded - mean) / n_samples
        objective = left_out_score(np.log(evidence).sum(), lengths, alpha)
        yield Posterior(mean.T, priors.alpha, priors.eta), objective
        if n_samples <= 0 and iteration % 5 == 4:
            priors = learn_priors(priors, n_dk, n_wk)


def _first_topics(words: Vector, beta: Matrix, rng: np.random.Generator) -> Vector:
    """Draw each token's topic in proportion to beta_kw, by one search of all words' shares."""
    cumulative = (beta / beta.sum(axis=0)).T.cumsum()  # word w's topics cover w to w + 1
    return (cumulative.searchsorted(words + rng.random(len(words))) % len(beta)).astype(np.uint32)


def _tally(rows: Vector, z: Vector, n_rows: int, K: int) -> Matrix:
    cells = rows.astype(np.int64) * K + z
    return np.bincount(cells, minlength=n_rows * K).reshape(n_rows, K).astype(np.int32)
