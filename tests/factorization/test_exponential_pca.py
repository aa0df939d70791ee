import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime

import topiclab as tl
from topiclab.factorization import exponential_pca
from topiclab.factorization.families import FAMILIES


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_the_derivatives_match_finite_differences(family):
    rng = np.random.default_rng(0)
    x, w = rng.integers(2, size=(1, 6)), rng.normal(size=3)
    rest = 0.5 * rng.normal(size=(3, 6)), rng.normal(size=6), family, np.array([0.1, 0.2, 0.3])
    gradient, hessian = exponential_pca.derivatives(x, w[None], *rest)
    slope = approx_fprime(w, lambda w: exponential_pca.row_losses(x, w[None], *rest)[0])
    curvature = approx_fprime(w, lambda w: exponential_pca.derivatives(x, w[None], *rest)[0][0])
    np.testing.assert_allclose(gradient[0], slope, atol=1e-5)
    np.testing.assert_allclose(hessian[0], curvature, atol=1e-5)


@pytest.mark.parametrize("offset", [True, False])
def test_the_gaussian_family_is_pca_or_lsi(offset):
    X = np.random.default_rng(0).normal(2, [3, 2, 1, 0.5, 0.5], (40, 5))
    model = tl.ExponentialFamilyPCA(
        2, family="gaussian", ridge=1e-6, offset=offset, tol=1e-12, random_state=0
    )
    mean = offset * X.mean(axis=0)
    U, s, Qt = np.linalg.svd(X - mean)
    rebuilt = model.inverse_transform(model.fit_transform(X))
    np.testing.assert_allclose(rebuilt, mean + U[:, :2] * s[:2] @ Qt[:2], atol=1e-3)


def test_planted_poisson_rates_are_recovered():
    rng = np.random.default_rng(0)
    Psi = 2 + 0.5 * rng.normal(size=(100, 2)) @ rng.normal(size=(2, 60))
    model = tl.ExponentialFamilyPCA(2, random_state=0)
    assert (
        np.abs(
            np.log(model.inverse_transform(model.fit_transform(rng.poisson(np.exp(Psi))))) - Psi
        ).mean()
        < 0.1
    )


@pytest.mark.parametrize("family", ["bernoulli", "poisson"])
def test_sparse_data_stays_finite_and_blocks_change_nothing(family, monkeypatch):
    X = sparse.csr_array(np.eye(8, 10)[np.arange(30) % 8])  # two words never occur
    model = tl.ExponentialFamilyPCA(2, family=family, max_iter=15, tol=0, random_state=0)
    whole = model.inverse_transform(model.fit_transform(X))
    monkeypatch.setattr(exponential_pca, "BLOCK", 40)
    np.testing.assert_allclose(model.inverse_transform(model.fit_transform(X)), whole, atol=1e-6)
    assert whole.min() > 0 and whole.max() < 2


def test_counts_are_refused_by_the_bernoulli_family():
    with pytest.raises(ValueError, match="X > 0"):
        tl.ExponentialFamilyPCA(2, family="bernoulli").fit(tl.datasets.toy())


def test_the_size_of_the_blocks_changes_nothing(monkeypatch):
    X = np.random.default_rng(0).poisson(2, (40, 12))
    model = tl.ExponentialFamilyPCA(3, max_iter=5, tol=0, random_state=0)
    whole = model.fit_transform(X)
    monkeypatch.setattr("topiclab.factorization.exponential_pca.BLOCK", 100)
    np.testing.assert_allclose(model.fit_transform(X), whole, atol=1e-8)
