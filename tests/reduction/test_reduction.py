import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn import decomposition

import topiclab as tl
from topiclab import volumes


def test_volumes_by_hand_and_by_darts():
    np.testing.assert_allclose(
        np.exp(volumes.log_ball_volume([1, 2, 3], 2)), [4, 4 * np.pi, 32 * np.pi / 3]
    )
    radii = np.linalg.norm(np.random.default_rng(0).uniform(-1, 1, (400_000, 5)), axis=1)
    cube = volumes.log_cube_volume(5)
    assert np.exp(volumes.log_ball_volume(5) - cube) == pytest.approx((radii < 1).mean(), rel=0.02)
    in_shell = ((radii < 1) & (radii > 0.9)).mean()
    assert np.exp(volumes.log_shell_volume(5, 0.1) - cube) == pytest.approx(in_shell, rel=0.02)


def test_volumes_in_ten_thousand_dimensions():
    by_recurrence = np.log(2 * np.pi / np.arange(2, 10_001, 2)).sum()  # c_V = c_(V-2) 2 pi / V
    assert volumes.log_ball_volume(10_000) == pytest.approx(by_recurrence)
    assert volumes.shell_share(10_000, 1e-20) == pytest.approx(1e-16, abs=0)
    with pytest.raises(ValueError, match="thickness"):
        volumes.shell_share(3, 2)


@pytest.mark.parametrize("kind", ["gaussian", "sign", "sparse"])
def test_a_projection_keeps_the_lemmas_promise(kind):
    X, K = np.random.default_rng(0).random((50, 800)), tl.jl_dimension(50, 0.4)
    assert K == 401  # 6 ln 50 / (0.08 - 0.064 / 3) = 400.09
    model = tl.RandomProjection(K, kind=kind, random_state=0)
    ratios = pdist(model.fit_transform(X), "sqeuclidean") / pdist(X, "sqeuclidean")
    assert np.abs(ratios - 1).max() < 0.4
    assert ratios.std() == pytest.approx(np.sqrt(2 / K), rel=0.2)
    assert (model.components_ == 0).mean() == pytest.approx(2 / 3 * (kind == "sparse"), abs=0.01)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial", "linear", "cosine"])
@pytest.mark.parametrize("D", [40, 600])
def test_kernel_pca_maps_new_points_as_scikit_learn_does(kernel, D):
    X = np.random.default_rng(0).normal(1, [3, 2, 1, 0.5], (D + 5, 4))
    ours = tl.KernelPCA(3, kernel=kernel, gamma=0.1).fit(sparse.csr_array(X[:D]))
    theirs = decomposition.KernelPCA(
        3, kernel=kernel.replace("nomial", ""), gamma=0.1, degree=2
    ).fit(X[:D])
    np.testing.assert_allclose(ours.transform(X[D:]), theirs.transform(X[D:]), atol=1e-5)


def test_a_huge_gram_matrix_is_refused():
    with pytest.raises(MemoryError, match="Fit a sample"):
        tl.KernelPCA().fit(sparse.eye_array(3_000_000, 2, format="csr"))


def error(X, columns):
    return ((X - X[:, columns] @ np.linalg.lstsq(X[:, columns], X)[0]) ** 2).sum()


@pytest.mark.parametrize("seed", range(5))
def test_greedy_selection_against_brute_force(seed):
    X, chosen = np.random.default_rng(seed).poisson(1, (20, 12)), []
    for _ in range(6):
        chosen.append(min(set(range(12)) - set(chosen), key=lambda w: error(X, [*chosen, w])))
    model = tl.GreedySelection(6).fit(sparse.csr_array(X))
    assert list(model.columns_) == chosen
    assert model.error_ == pytest.approx(error(X, chosen)) == (X**2).sum() - model.gains_.sum()


def test_greedy_selection_stops_at_the_rank():
    with pytest.raises(ValueError, match="1 columns rebuild X exactly"):
        tl.GreedySelection(2).fit(np.outer([1, 2, 3], [1, 2, 2]))


def test_cx_draws_by_leverage_and_returns_words():
    toy = tl.datasets.toy()
    leverage = (np.linalg.svd(toy.counts.toarray())[2][:2] ** 2).mean(axis=0)
    model = tl.CX(1, rank=2).fit(toy)
    np.testing.assert_allclose(model.leverage_, leverage)
    assert list(model.words_) == list(model.get_feature_names_out()) == ["sea"]
    draws = [tl.CX(1, rank=2, sample=True, random_state=s).fit(toy).columns_[0] for s in range(400)]
    np.testing.assert_allclose(np.bincount(draws) / 400, leverage, atol=0.06)
