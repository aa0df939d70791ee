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
from topiclab.core.compiling import exact_kernel
from topiclab.core.fitting import Steps
from topiclab.core.threads import in_threads
from topiclab.core.validation import check_whole_counts
from topiclab.topics.lda.blocks import grid_for, make_blocks
from topiclab.topics.lda.collapsed import learn_priors, left_out_score
from topiclab.topics.lda.state import Posterior, Priors

# Blocks that run at once do not see each other's changes to n_k. That is negligible when n_k is
# large; a corpus with fewer tokens than this is swept as one block, which is exact.
FEWEST_FOR_THREADS = 50_000
SWEEPS_PER_PRIOR_STEP = 5


@exact_kernel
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
    per_token, cumulative = 1 / (n_k + V * eta), np.empty(K)
    for i in range(len(z)):
        d, w, old = documents[i], words[i], z[i]
        n_dk[d, old] -= 1
        n_wk[w, old] -= 1
        n_k[old] -= 1
        per_token[old] = 1 / (n_k[old] + V * eta)

        total = 0.0
        for k in range(K):
            total += (n_dk[d, k] + alpha[k]) * (n_wk[w, k] + eta) * per_token[k]
            cumulative[k] = total
        point, new = uniforms[i] * total, 0
        while cumulative[new] < point:  # the draw: find the topic that covers a random point
            new += 1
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
    (K, V), lengths = beta.shape, X.sum(axis=1)
    tokens = _one_entry_per_token(X)
    grid = grid_for(tokens.nnz) if tokens.nnz >= FEWEST_FOR_THREADS else 1
    documents, words, _, diagonals = make_blocks(tokens, grid)
    z = _first_topics(words, beta, rng)
    n_dk, n_wk = _tally(documents, z, len(lengths), K), _tally(words, z, V, K)
    seeded = np.int32(0) if priors.seeds is None else priors.seeds.T.astype(np.int32)
    n_wk += seeded  # they count as tokens that no sweep ever moves
    n_k, evidence, mean = n_wk.sum(axis=0, dtype=float), np.empty(len(z)), np.zeros((V, K))

    def sweep_block(uniforms: Vector, alpha: Vector, eta: float, i: slice) -> Vector:
        """Sweep one block on its own copy of n_k, and return the change in that."""
        own = n_k.copy()
        sweep(documents[i], words[i], z[i], uniforms[i], evidence[i], n_dk, n_wk, own, alpha, eta)
        return own - n_k

    for iteration in count():
        # Rounding the priors hides the last digits, which differ from one computer to the next.
        alpha, eta = priors.alpha.astype(np.float32).astype(float), float(np.float32(priors.eta))
        uniforms = rng.random(len(z))
        for diagonal in diagonals:
            n_k += sum(in_threads(partial(sweep_block, uniforms, alpha, eta), diagonal))

        n_samples = iteration + 1 - burn_in
        if n_samples > 0:
            mean += (n_wk - seeded - mean) / n_samples
        objective = left_out_score(np.log(evidence).sum(), lengths, alpha)
        yield Posterior(mean.T, priors.alpha, priors.eta), objective
        if n_samples <= 0 and (iteration + 1) % SWEEPS_PER_PRIOR_STEP == 0:
            priors = learn_priors(priors, n_dk, n_wk)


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
