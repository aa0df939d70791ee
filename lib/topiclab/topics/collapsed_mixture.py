"""Fit the mixture of unigrams with each document left out of its own counts (lecture 18).

Under EM a short document is a large part of the evidence for its own rare words, and so stays
in whichever topic it began in. As CVB0 does for a token (lecture 12), we take it out and ask the
rest of the corpus. With m_k the documents and n_kw the tokens of topic k, less this document's:

    r_dk  in proportion to  (m_k + 1) prod_w ((n_kw + eta) / (n_k + V eta))^X_dw

This is close to the mean of what Yin and Wang's (2014) sampler, GSDMM, draws.
"""

from itertools import count

import numpy as np

from topiclab.core.arrays import Counts, Matrix, Vector, normalize_rows, row_sums
from topiclab.core.compiling import kernel
from topiclab.core.fitting import Steps
from topiclab.core.kernels import matmul

# The first sweeps are tempered (lecture 9), which lets documents leave a poor start.
TEMPERED_SWEEPS, TAU = 40, 0.7


@kernel
def sweep(
    starts: Vector, words: Vector, counts: Vector, r: Matrix, n_wk: Matrix, eta: float, tau: float
) -> float:
    """Update each row of r in turn, keeping n_wk in step. Returns sum_d log P(d | the others)."""
    (D, K), V = r.shape, len(n_wk)
    m_k, n_k, log_p, total = r.sum(axis=0), n_wk.sum(axis=0), np.empty(K), 0.0
    for d in range(D):
        length = counts[starts[d] : starts[d + 1]].sum()
        for k in range(K):
            m_k[k] = max(m_k[k] - r[d, k], 0)
            n_k[k] = max(n_k[k] - length * r[d, k], 0)
            log_p[k] = np.log(m_k[k] + 1) - length * np.log(n_k[k] + V * eta)
        for i in range(starts[d], starts[d + 1]):
            for k in range(K):
                n_wk[words[i], k] = max(n_wk[words[i], k] - counts[i] * r[d, k], 0)
                log_p[k] += counts[i] * np.log(n_wk[words[i], k] + eta)

        peak, joint, tempered = log_p.max(), 0.0, 0.0
        for k in range(K):
            r[d, k] = np.exp(tau * (log_p[k] - peak))
            joint += np.exp(log_p[k] - peak)
            tempered += r[d, k]
        total += peak + np.log(joint / (D - 1 + K))

        for k in range(K):
            r[d, k] /= tempered
            m_k[k] += r[d, k]
            n_k[k] += length * r[d, k]
        for i in range(starts[d], starts[d + 1]):
            for k in range(K):
                n_wk[words[i], k] += counts[i] * r[d, k]
    return total


def collapsed_steps(X: Counts, r: Matrix, eta: float) -> Steps[tuple[Vector, Matrix]]:
    """Sweep for ever from the responsibilities r. Yields (pi, beta) and what `sweep` returns."""
    r, n_wk = r.copy(), matmul(X.T, r)
    starts, words = X.indptr.astype(np.int64), X.indices.astype(np.int64)
    for n_sweeps in count():
        tau = TAU if n_sweeps < TEMPERED_SWEEPS else 1.0
        objective = sweep(starts, words, X.data, r, n_wk, float(eta), tau)
        pi = (row_sums(r.T) + 1) / sum(r.shape)
        yield (pi, normalize_rows(n_wk.T + eta)), objective
