"""Collapsed variational inference for LDA, to zeroth order (lecture 12).

Each nonzero (d, w) has a distribution phi over topics, and n_dk, n_wk and n_k are the expected
counts that all the phi add up to. A sweep revisits each nonzero, leaves one of its tokens out,
and asks the rest of the corpus what that token is:

    phi_k  in proportion to  (n_dk - phi_k + alpha_k) (n_wk - phi_k + eta) / (n_k + V eta)

The topic totals n_k are large, so they are refreshed only between sweeps, and the kernels
are given `per_token`, which is 1 / (n_k + V eta). They work on one block of the nonzeros.

Asuncion, Welling, Smyth and Teh (2009), "On smoothing and inference for topic models".
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, row_sums
from topiclab.core.compiling import kernel
from topiclab.core.fitting import Steps
from topiclab.core.kernels import count_ratio, matmul
from topiclab.core.threads import in_threads
from topiclab.topics.lda.blocks import WIDEST_GRID, grid_for, make_blocks
from topiclab.topics.lda.collapsed import Tallies, left_out_score, with_seeds, without_seeds
from topiclab.topics.lda.state import Posterior, Priors

MEMORY_BUDGET = 900 * 2**20  # bytes for phi; past this it is guessed afresh instead of stored
LANES = 8  # the numbers that one vector instruction works on
LARGEST_COUNT = 10**6  # counts are in single precision, where more would hide a lone token
ZERO, ONE, TINY = np.float32(0), np.float32(1), np.float32(1e-30)


type Real = np.float32


@kernel
def weight(n_dk: Real, n_wk: Real, own: Real, alpha_k: Real, eta: Real, per_token: Real) -> Real:
    """Return one topic's weight for a token, with the token's `own` part taken from the counts."""
    return (max(n_dk - own, ZERO) + alpha_k) * (max(n_wk - own, ZERO) + eta) * per_token


@kernel
def sweep(
    documents: Vector,
    words: Vector,
    counts: Vector,
    phi: Matrix,
    evidence: Vector,
    n_dk: Matrix,
    n_wk: Matrix,
    alpha: Vector,
    eta: float,
    per_token: Vector,
) -> None:
    """Update each phi in turn, keeping the counts in step. `evidence` receives its normalizer."""
    K = len(alpha)
    weights = np.empty(K, np.float32)
    for i in range(len(counts)):
        d, w, x = documents[i], words[i], counts[i]
        total = TINY
        for k in range(K):
            own = min(x, ONE) * phi[i, k]  # a count below 1 is less than a whole token
            weights[k] = weight(n_dk[d, k], n_wk[w, k], own, alpha[k], eta, per_token[k])
            total += weights[k]
        evidence[i], scale = total, ONE / total
        for k in range(K):
            new = scale * weights[k]
            change = x * (new - phi[i, k])
            phi[i, k] = new
            n_dk[d, k] += change
            n_wk[w, k] += change


@kernel
def sweep_afresh(
    documents: Vector,
    words: Vector,
    counts: Vector,
    phi: Matrix | None,
    evidence: Vector,
    n_dk: Matrix,
    n_wk: Matrix,
    alpha: Vector,
    eta: float,
    per_token: Vector,
    new_dk: Matrix,
    new_wk: Matrix,
) -> None:
    """Sweep when there is no old phi to take out: guess it from the counts, and add up new counts.

    That is so in the first sweep, and in every sweep if `phi` is too large to keep.
    """
    K = len(alpha)
    weights = np.empty(K, np.float32)
    for i in range(len(counts)):
        d, w, x = documents[i], words[i], counts[i]
        total = TINY
        for k in range(K):  # the guess leaves nothing out
            weights[k] = weight(n_dk[d, k], n_wk[w, k], ZERO, alpha[k], eta, per_token[k])
            total += weights[k]
        scale, total = min(x, ONE) / total, TINY
        for k in range(K):
            own = scale * weights[k]
            weights[k] = weight(n_dk[d, k], n_wk[w, k], own, alpha[k], eta, per_token[k])
            total += weights[k]
        evidence[i], scale = total, ONE / total
        for k in range(K):
            new = scale * weights[k]
            if phi is not None:
                phi[i, k] = new
            new_dk[d, k] += x * new
            new_wk[w, k] += x * new


def cvb0_steps(X: Counts, start: Tallies) -> Steps[Posterior]:
    """Sweep for ever under fixed priors. Yields the log-probability of the left-out tokens."""
    if X.data.max() > LARGEST_COUNT:
        raise ValueError(
            f"CVB0 takes counts up to {LARGEST_COUNT:,}, and X has one of {X.data.max():.3g}. "
            'Use inference="variational".'
        )
    (V, K), priors, lengths = start.n_wk.shape, start.priors, X.sum(axis=1)
    grid = grid_for(X.nnz)  # in the widest, a document has few entries in a row anyway
    documents, words, counts, diagonals = make_blocks(X, grid, alternate=grid < WIDEST_GRID)
    n_dk, n_wk = _padded(start.n_dk), _padded(start.n_wk)
    alpha, eta = _padded(priors.alpha), np.float32(priors.eta)
    keep_phi = X.nnz * n_dk[0].nbytes <= MEMORY_BUDGET
    phi = np.empty((X.nnz, n_dk.shape[1]), np.float32) if keep_phi else None
    evidence = np.empty(X.nnz, np.float32)
    seeds_per_topic = 0 if priors.seeds is None else priors.seeds.sum(axis=1)

    def on_every_block(update: Callable[..., None], *shared: Any) -> None:
        def on_block(i: slice) -> None:
            own_phi = None if phi is None else phi[i]
            update(documents[i], words[i], counts[i], own_phi, evidence[i], *shared)

        for diagonal in diagonals:
            in_threads(on_block, diagonal)

    for iteration in count():
        n_k = row_sums(n_dk.T)[:K] + seeds_per_topic
        per_token = _padded(1 / (n_k + V * priors.eta))
        if keep_phi and iteration > 0:
            on_every_block(sweep, n_dk, n_wk, alpha, eta, per_token)
        else:
            new_dk, new_wk = np.zeros_like(n_dk), np.zeros_like(n_wk)
            if priors.seeds is not None:
                new_wk[:, :K] = priors.seeds.T
            on_every_block(sweep_afresh, n_dk, n_wk, alpha, eta, per_token, new_dk, new_wk)
            n_dk, n_wk = new_dk, new_wk

        log_evidence = (counts * np.log(evidence)).sum(dtype=np.float64)
        objective = left_out_score(log_evidence, lengths, priors.alpha)
        yield Posterior(without_seeds(n_wk[:, :K], priors), priors.alpha, priors.eta), objective


def first_counts(X: Counts, beta: Matrix, priors: Priors) -> Tallies:
    """Return the counts that come of sharing each token among the topics by beta_kw."""
    R = count_ratio(X, np.ones((X.shape[0], len(beta))), beta)
    n_kw = beta * R.sum(axis=0)
    return Tallies(matmul(R, beta.T), with_seeds(n_kw, priors), priors)


def _padded(A: Matrix) -> Matrix:
    """Return A in single precision with topics of weight 0 added, to fill the vector registers."""
    K = A.shape[-1]
    longer = np.zeros((*A.shape[:-1], K + -K % LANES), np.float32)
    longer[..., :K] = A
    return longer
