import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import topiclab as tl
from topiclab.core.arrays import largest
from topiclab.core.kernels import count_ratio, matmul, symmetric_times

sizes = st.integers(1, 20)


@given(sizes, sizes, sizes, st.integers(0, 99))
def test_the_kernels_agree_with_dense_arithmetic(D, V, K, seed):
    rng = np.random.default_rng(seed)
    X, W, H = rng.poisson(0.5, (D, V)), rng.random((D, K)), rng.random((K, V))
    S = sparse.csr_array(X)
    np.testing.assert_allclose(matmul(S, H.T), X @ H.T)
    np.testing.assert_allclose(matmul(S.T, W), X.T @ W)
    np.testing.assert_allclose(count_ratio(S, W, H).toarray(), X / (W @ H))


@given(st.integers(1, 34))
def test_full_rows_are_multiplied_rightly_at_any_width(K):
    X, B = np.random.default_rng(K).random((40, 30)), np.random.default_rng(0).random((30, K))
    np.testing.assert_allclose(matmul(sparse.csr_array(X), B), X @ B)


@given(sizes)
def test_a_symmetric_product_needs_only_the_lower_half(D):
    A, v = np.random.default_rng(D).normal(size=(D, D)), np.arange(D) - 2.5
    np.testing.assert_allclose(symmetric_times(np.tril(A + A.T), v), (A + A.T) @ v)


def test_a_large_dense_product():
    A, B = np.random.default_rng(0).random((2, 301, 301))
    np.testing.assert_allclose(matmul(A, B), A @ B)


@given(sizes, st.integers(0, 99))
def test_largest_is_a_stable_sort(n, seed):
    A = np.random.default_rng(seed).integers(0, 4, (3, 9))
    np.testing.assert_array_equal(largest(A, n), np.argsort(-A, kind="stable")[:, :n])


def test_a_split_adds_up_and_depends_only_on_the_row(blocks):
    X = blocks.corpus.counts
    observed, held_out = tl.split_tokens(X, 0.2)
    np.testing.assert_array_equal((observed + held_out).toarray(), X.toarray())
    assert set(held_out.sum(axis=1)) == {6}
    np.testing.assert_array_equal(
        tl.split_tokens(X[::-3], 0.2)[1].toarray(), held_out[::-3].toarray()
    )
    assert (tl.split_tokens(X, 0.2, seed=1)[1] != held_out).nnz > 0


def test_a_split_treats_all_tokens_alike():
    drawn = sum(tl.split_tokens([[1, 3, 6]], 0.3, seed)[1].toarray()[0] for seed in range(600))
    np.testing.assert_allclose(drawn / 600, [0.3, 0.9, 1.8], atol=0.08)
