import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.special import kl_div
from sklearn import cluster, decomposition, metrics

import topiclab as tl
from topiclab.factorization import nmf_frobenius

X = np.random.default_rng(0).poisson(
    np.random.default_rng(1).gamma(1, size=(40, 3)) @ np.eye(3).repeat(5, 1) + 0.2
)


@pytest.mark.parametrize("loss", ["frobenius", "kl"])
def test_nmf_does_as_well_as_scikit_learn(loss):
    def error(model):
        product = model.fit_transform(X) @ model.components_
        return ((X - product) ** 2).sum() if loss == "frobenius" else kl_div(X, product).sum()

    ours = tl.NMF(3, loss=loss, random_state=0)
    beta_loss = 2 if loss == "frobenius" else 1
    assert error(ours) <= 1.002 * error(
        decomposition.NMF(3, solver="mu", beta_loss=beta_loss, max_iter=2000)
    )
    assert ours.history_[-1] == pytest.approx(error(ours), rel=1e-3)


def test_nmf_weights_are_nonnegative_least_squares():
    model = tl.NMF(3, random_state=0).fit(X)
    exact = [nnls(model.components_.T, x)[0] for x in X]
    np.testing.assert_allclose(model.transform(X), exact, atol=1e-4)


def test_k_means_finds_the_blocks_as_scikit_learn_does(blocks):
    A = blocks.corpus.counts.toarray()
    model = tl.VectorQuantizer(5, random_state=0).fit(blocks.corpus)
    assert metrics.adjusted_rand_score(blocks.theta.argmax(axis=1), model.labels_) == 1
    assert model.inertia_ == pytest.approx(
        cluster.KMeans(5, n_init=5, random_state=0).fit(A).inertia_
    )
    np.testing.assert_array_equal(model.predict(A), model.labels_)


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(10))
def test_no_cluster_is_empty(seed):
    repeated = np.repeat(np.random.default_rng(seed).random((6, 2)), [50, 1, 1, 20, 1, 1], axis=0)
    assert len(set(tl.VectorQuantizer(6, random_state=seed).fit(repeated).labels_)) == 6
    with pytest.raises(ValueError, match="distinct rows"):
        tl.VectorQuantizer(7, random_state=seed).fit(repeated)


def test_block_means_by_hand():
    model = tl.CoClustering(2, weighted=False, random_state=0).fit(
        [[4, 2, 0], [2, 4, 1], [0, 0, 9]]
    )
    rebuilt = model.block_means_[model.row_labels_][:, model.column_labels_]
    np.testing.assert_allclose(rebuilt, [[3, 3, 0.5], [3, 3, 0.5], [0, 0, 9]], atol=1e-12)


@pytest.mark.parametrize("D", [1, nmf_frobenius.BLOCK, 2 * nmf_frobenius.BLOCK + 3])
def test_coordinate_steps_by_blocks_are_those_of_the_formula(D):
    rng = np.random.default_rng(D)
    X, W, H = rng.random((D, 9)), rng.random((D, 4)), rng.random((4, 9))
    found = nmf_frobenius.coordinate_update(W, X @ H.T, H @ H.T, stride=1)
    for k in range(4):
        W[:, k] = np.maximum(0, W[:, k] + (X - W @ H) @ H[k] / (H[k] @ H[k]))
    np.testing.assert_allclose(found, W, atol=1e-12)


def test_many_clusters_of_real_text_are_as_tight_as_scikit_learns(speeches):
    weighted = tl.tfidf(speeches)
    ours = tl.VectorQuantizer(200, max_iter=4, tol=0, random_state=0).fit(weighted)
    assert ours.inertia_ < cluster.KMeans(200, max_iter=10, random_state=0).fit(weighted).inertia_
