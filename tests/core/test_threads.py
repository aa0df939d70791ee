import threading

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topiclab.core import threads
from topiclab.core.kernels import count_ratio, matmul, symmetric_times
from topiclab.core.threads import in_threads, our_threads


@pytest.fixture(autouse=True, scope="module")
def three_threads_for_any_work():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
        patch.setattr(threads, "LEAST_WORK", 1)
        yield


def test_items_run_side_by_side_and_come_back_in_order():
    all_three = threading.Barrier(3, timeout=60)
    assert in_threads(lambda n: (all_three.wait(), n * n)[1], range(6)) == [0, 1, 4, 9, 16, 25]


def test_work_may_share_work_of_its_own():
    with our_threads():
        sums = in_threads(lambda n: sum(in_threads(abs, range(n))), range(30))
    assert sums == [n * (n - 1) // 2 for n in range(30)]


def test_a_helpers_error_reaches_the_caller():
    both, caller = threading.Barrier(2, timeout=60), threading.current_thread()

    def fail_in_the_helper(_):
        both.wait()
        return 1 / (threading.current_thread() is caller)

    with pytest.raises(ZeroDivisionError):
        in_threads(fail_in_the_helper, range(2))


@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 9), st.sampled_from([0, 0.05, 2]))
def test_products_that_are_cut_into_runs_agree_with_dense_arithmetic(D, V, K, density):
    rng = np.random.default_rng(D)
    X, W, H = rng.poisson(density, (D, V)), rng.random((D, K)), rng.random((K, V))
    S = sparse.csr_array(X)
    np.testing.assert_allclose(matmul(S, H.T), X @ H.T)
    np.testing.assert_allclose(matmul(S.T, W), X.T @ W)
    np.testing.assert_allclose(count_ratio(S, W, H).toarray(), X / (W @ H))
    np.testing.assert_allclose(matmul(W, H), W @ H)
    np.testing.assert_allclose(symmetric_times(W @ W.T, W[:, 0]), W @ W.T @ W[:, 0])
