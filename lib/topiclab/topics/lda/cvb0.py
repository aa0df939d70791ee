"""Collapsed variational inference for LDA, to zeroth order (lecture 12).

Each nonzero (d, w) has a distribution phi over topics, and n_dk, n_wk and n_k are the expected
counts that all the phi add up to. A sweep revisits each nonzero, leaves one of its tokens out,
and asks the rest of the corpus what that token is:

    phi_k  in proportion to  (n_dk - phi_k + alpha_k) (n_wk - phi_k + eta) / (n_k + V eta)

The topic totals n_k are large, so they are refreshed only between sweeps.
Asuncion, Welling, Smyth and Teh (2009), "On smoothing and inference for topic models".
"""

from itertools import count

import numba
import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector
from topiclab.core.fitting import Steps
from topiclab.core.kernels import count_ratio, kernel, matmul, padded
from topiclab.topics.lda.collapsed import GRID, learn_priors, left_out_score, make_blocks
from topiclab.topics.lda.state import Posterior, Priors

MEMORY_BUDGET = 900 * 2**20  # bytes for phi; past this it is recomputed instead of stored
ZERO, ONE, TINY = np.float32(0), np.float32(1), np.float32(1e-30)


@kernel
def sweep(
    starts: Vector,
    documents: Vector,
    words: Vector,
    counts: Vector,
    phi: Matrix,
    recompute: bool,
    n_dk: Matrix,
    n_wk: Matrix,
    new_dk: Matrix,
    new_wk: Matrix,
    alpha: Vector,
    eta: np.float32,
    per_token: Vector,
    evidence: Vector,
) -> None:
    """Update every phi once, reading the counts `n` and adding to the counts `new`.

    With phi stored, `new` is `n` itself and receives each change at once. With `recompute`, the
    old phi is estimated from `n`, and `new` starts at zero. `per_token` is 1 / (n_k + V eta),
    and `evidence` receives the normalizer of each phi.
    """
    K = len(alpha)
    for diagonal in range(GRID):
        for row in numba.prange(GRID):
            block = row * GRID + (row + diagonal) % GRID
            weight = np.empty(K, np.float32)
            for i in range(starts[block], starts[block + 1]):
                d, w, x = documents[i], words[i], counts[i]
                slot = i if len(phi) == len(counts) else np.uint64(row * GRID)
                token = min(x, ONE)

                if recompute:
                    total = TINY
                    for k in range(K):
                        weight[k] = (n_dk[d, k] + alpha[k]) * (n_wk[w, k] + eta) * per_token[k]
                        total += weight[k]
                    for k in range(K):
                        phi[slot, k] = weight[k] * (ONE / total)

                total = TINY
                for k in range(K):
                    in_document = max(n_dk[d, k] - token * phi[slot, k], ZERO) + alpha[k]
                    in_topic = max(n_wk[w, k] - token * phi[slot, k], ZERO) + eta
                    weight[k] = in_document * in_topic * per_token[k]
                    total += weight[k]
                evidence[i] = total

                scale, counted = ONE / total, ZERO if recompute else x
                for k in range(K):
                    change = x * scale * weight[k] - counted * phi[slot, k]
                    phi[slot, k] = scale * weight[k]
                    new_dk[d, k] += change
                    new_wk[w, k] += change


def cvb0_steps(X: Counts, beta: Matrix, priors: Priors) -> Steps[Posterior]:
    """Sweep for ever from the topics beta. Yields the log-probability of the left-out tokens."""
    (K, V), lengths = beta.shape, X.sum(axis=1)
    blocks = make_blocks(X)
    n_dk, n_wk = (_padded(n) for n in _first_counts(X, beta))
    store = X.nnz * n_dk[0].nbytes <= MEMORY_BUDGET
    # Without a row for every nonzero, each thread needs a scratch row, well apart from the others.
    phi = np.empty((X.nnz if store else GRID**2, n_dk.shape[1]), np.float32)
    evidence = np.empty(X.nnz, np.float32)

    for iteration in count():
        recompute = iteration == 0 or not store
        new_dk, new_wk = (np.zeros_like(n) if recompute else n for n in (n_dk, n_wk))
        n_k = n_dk[:, :K].sum(axis=0, dtype=np.float64)
        if priors.seeds is not None:  # they count as tokens that no sweep ever moves
            n_k += priors.seeds.sum(axis=1)
            new_wk[:, :K] += recompute * priors.seeds.T
        sweep(
            *blocks, phi, recompute, n_dk, n_wk, new_dk, new_wk,
            _padded(priors.alpha), np.float32(priors.eta), _padded(1 / (n_k + V * priors.eta)),
            evidence,
        )  # fmt: skip
        n_dk, n_wk = new_dk, new_wk

        log_evidence = (blocks.counts * np.log(evidence)).sum(dtype=np.float64)
        objective = left_out_score(log_evidence, lengths, priors.alpha)
        n_kw = n_wk[:, :K].T if priors.seeds is None else n_wk[:, :K].T - priors.seeds
        yield Posterior(n_kw, priors.alpha, priors.eta), objective
        if iteration % 4 == 3:
            priors = learn_priors(priors, n_dk[:, :K], n_wk[:, :K])


def _first_counts(X: Counts, beta: Matrix) -> tuple[Matrix, Matrix]:
    """Return the n_dk and n_wk that come of sharing each token among the topics by beta_kw."""
    even = np.ones((X.shape[0], len(beta)))
    R = count_ratio(X, even, beta)
    return matmul(R, beta.T), beta.T * R.sum(axis=0)[:, None]


def _padded(A: Matrix) -> Matrix:
    """Return A in single precision with topics of weight 0 added, to fill the vector registers."""
    return padded(A, 8, np.float32)
