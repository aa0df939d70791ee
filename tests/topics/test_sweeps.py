"""The sweeps' kernels against the lecture's formulas, and the blocks that they are given."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topiclab.topics.lda import cvb0
from topiclab.topics.lda.blocks import make_blocks
from topiclab.topics.priors import _TERMS, _tally


@given(st.integers(1, 25), st.integers(1, 25), st.sampled_from([1, 2, 4, 8]), st.booleans())
def test_blocks_hold_each_entry_once_and_a_diagonals_blocks_share_nothing(D, V, grid, alternate):
    X = np.random.default_rng(D).poisson(0.4, (D, V))
    X[0, 0] = 1
    documents, words, counts, diagonals = make_blocks(
        sparse.csr_array(X), grid, alternate=alternate
    )
    rebuilt = np.zeros((D, V))
    for diagonal in diagonals:
        for block in diagonal:
            np.add.at(rebuilt, (documents[block], words[block]), counts[block])
        for ids in (documents, words):
            used = [i for block in diagonal for i in set(ids[block])]
            assert len(used) == len(set(used))
    np.testing.assert_array_equal(rebuilt, X)


@pytest.mark.parametrize("afresh", [False, True])
def test_a_cvb0_sweep_follows_the_formula(afresh):
    documents, words = np.uint32([0, 0, 1, 1]), np.uint32([0, 1, 0, 2])
    counts, alpha, eta = np.float32([2, 1, 0.5, 3]), np.float32([0.3, 0.8]), np.float32(0.1)
    phi = np.float32([[0.9, 0.1], [0.4, 0.6], [0.2, 0.8], [0.5, 0.5]])

    def tallies(phi):
        shares = counts[:, None] * phi
        return [np.float32(np.eye(ids.max() + 1)[ids].T @ shares) for ids in (documents, words)]

    n_dk, n_wk = tallies(phi)
    per_token = 1 / (n_wk.sum(axis=0) + 3 * eta)
    expected, normalizers = phi.copy(), []
    for i, (d, w) in enumerate(zip(documents, words, strict=True)):
        now_dk, now_wk = tallies(phi if afresh else expected)
        guess = (now_dk[d] + alpha) * (now_wk[w] + eta) * per_token
        own = min(counts[i], 1) * (guess / guess.sum() if afresh else expected[i])
        weights = (
            ((now_dk[d] - own).clip(0) + alpha) * ((now_wk[w] - own).clip(0) + eta) * per_token
        )
        expected[i] = weights / weights.sum()
        normalizers.append(weights.sum())

    evidence, new = np.empty(4, np.float32), (np.zeros_like(n_dk), np.zeros_like(n_wk))
    arguments = documents, words, counts, phi, evidence, n_dk, n_wk, alpha, eta, per_token
    if afresh:
        cvb0.sweep_afresh(*arguments, *new)
    else:
        cvb0.sweep(*arguments)
    np.testing.assert_allclose(phi, expected, rtol=1e-4)
    np.testing.assert_allclose(evidence, normalizers, rtol=1e-4)
    for found, right in zip(new if afresh else (n_dk, n_wk), tallies(expected), strict=True):
        np.testing.assert_allclose(found, right, rtol=1e-4)


@given(st.integers(0, 99), st.sampled_from([0.1, 3, 30]), st.booleans())
def test_the_priors_tally_is_the_plain_sum(seed, scale, whole):
    n = np.random.default_rng(seed).exponential(scale, (7, 3))
    n = n.astype(np.int32) if whole else n
    tails, excess, column = _tally(n)
    np.testing.assert_allclose(tails, np.clip(n[..., None] - np.arange(_TERMS), 0, 1).sum(axis=0))
    np.testing.assert_allclose(np.bincount(column, excess, 3), (n - _TERMS).clip(0).sum(axis=0))
