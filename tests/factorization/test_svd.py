import tracemalloc

import numpy as np
import pytest
from scipy.sparse.linalg import svds
from sklearn import decomposition

import topiclab as tl

TITLES = """human interface computer,computer user system response time survey,interface user system
eps,human system system eps,user response time,trees,trees graph,trees graph minors,graph minors
survey"""


def test_deerwesters_singular_values():
    corpus = tl.Corpus.from_texts(TITLES.split(","), stop_words=None)
    published = [3.34, 2.54, 2.35, 1.64, 1.50, 1.31, 0.85, 0.56, 0.36]
    np.testing.assert_allclose(tl.LSI(9).fit(corpus).singular_values_, published, atol=0.005)


@pytest.mark.parametrize("shape", [(40, 25), (25, 40)])
@pytest.mark.parametrize("rank", [3, 25])
def test_the_error_is_that_of_eckart_and_young(shape, rank):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shape[0], rank)) @ rng.normal(size=(rank, shape[1]))
    model = tl.LSI(5).fit(X)
    error = ((X - model.inverse_transform(model.transform(X))) ** 2).sum()
    assert error == pytest.approx((np.linalg.svd(X)[1][5:] ** 2).sum(), rel=1e-4, abs=1e-12)
    np.testing.assert_allclose(model.components_ @ model.components_.T, np.eye(5), atol=1e-8)


@pytest.mark.parametrize("K", [2, 50])
def test_the_default_captures_the_energy_of_real_text(speeches, K):
    X = tl.tfidf(speeches)[::3]
    assert (tl.LSI(K).fit_transform(X) ** 2).sum() > 0.999 * (svds(X, K, rng=0)[1] ** 2).sum()
    exact = decomposition.PCA(K, svd_solver="arpack").fit(X).explained_variance_.sum()
    assert tl.PCA(K).fit_transform(X).var(axis=0, ddof=1).sum() > 0.999 * exact


def test_pca_agrees_with_scikit_learn_signs_and_all():
    X = tl.datasets.fashion_mnist()[0][:300] + 1000
    ours, theirs = tl.PCA(4, tol=1e-12).fit(X), decomposition.PCA(4, svd_solver="full").fit(X)
    np.testing.assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-5)
    np.testing.assert_allclose(ours.energy_ratio_, theirs.explained_variance_ratio_)


def test_pca_keeps_sparse_data_sparse(speeches):
    tracemalloc.start()
    tl.PCA(5).fit_transform(speeches)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * np.prod(speeches.shape) / 10
