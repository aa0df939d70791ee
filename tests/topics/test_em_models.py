import numpy as np
import pytest
from scipy import sparse, stats
from scipy.optimize import minimize_scalar

import topiclab as tl
from topiclab.topics import collapsed_mixture, mixture, plsa

TOY = tl.datasets.toy().counts
BETA = np.array([[3, 3, 2, 1, 1], [1, 1, 2, 3, 3]]) / 10


def test_the_unigram_by_hand():
    np.testing.assert_allclose(
        tl.Unigram(eta=1).fit([[1, 3, 0]]).components_, [[2 / 7, 4 / 7, 1 / 7]]
    )


def test_the_mixtures_e_step_by_hand():
    r, log_p = mixture.e_step(TOY, np.array([0.5, 0.5]), BETA)
    np.testing.assert_allclose(r[:, 0], [27 / 28, 81 / 82, 1 / 28, 1 / 28, 0.1, 0.5])
    assert log_p[0] == pytest.approx(np.log(0.0028))


@pytest.mark.parametrize("tau", [1, 0.7])
def test_a_collapsed_sweep_is_em_fitted_without_each_document_in_turn(tau):
    X, r = TOY.toarray().astype(float), np.random.default_rng(0).dirichlet([1, 1], 6)
    expected, total = r.copy(), 0
    for d in range(6):
        others = np.arange(6) != d
        _, beta = mixture.m_step(X[others], expected[others], eta=0.5)
        posterior, log_p = mixture.e_step(X[[d]], (expected[others].sum(axis=0) + 1) / 7, beta)
        expected[d], total = posterior**tau / (posterior**tau).sum(), total + log_p[0]
    arrays = TOY.indptr.astype(np.int64), TOY.indices.astype(np.int64), TOY.data.astype(float)
    assert collapsed_mixture.sweep(*arrays, r, n_wk := X.T @ r, 0.5, float(tau)) == pytest.approx(
        total
    )
    np.testing.assert_allclose(r, expected)
    np.testing.assert_allclose(n_wk, X.T @ expected)


@pytest.mark.parametrize("tau", [1, 0.7])
def test_plsas_step_against_stored_responsibilities(tau):
    theta = np.random.default_rng(0).dirichlet([1, 1], 6)
    r = (theta[:, None] * BETA.T) ** tau
    shares = TOY.toarray()[:, :, None] * r / r.sum(axis=2, keepdims=True)
    new_theta, new_beta, _ = plsa.em_step(TOY, theta, BETA, tau)
    np.testing.assert_allclose(new_theta, shares.sum(axis=1) / 4)
    np.testing.assert_allclose(new_beta.T, shares.sum(axis=0) / shares.sum(axis=(0, 1)))


def test_folding_in_finds_the_maximum():
    x = np.array([5, 1, 2, 3, 0])
    best = minimize_scalar(
        lambda t: -stats.multinomial.logpmf(x, 11, [t, 1 - t] @ BETA), bounds=(0, 1)
    ).x
    assert plsa.fold_in(sparse.csr_array([x]), BETA)[0, 0] == pytest.approx(best, abs=0.01)


def test_tempering_and_early_stopping_beat_plain_em(speeches):
    seen, unseen = plsa.hold_out(speeches.counts[::15])
    ways = [{}, {"tempered": False, "early_stopping": True}, {"tempered": False}]
    models = [tl.PLSA(10, random_state=0, **way).fit(seen) for way in ways]
    tempered, stopped, plain = (tl.token_perplexity(model, seen, unseen) for model in models)
    assert tempered < stopped < plain
    assert 0.5 < models[0].tau_ < 1 and models[1].n_iter_ < 10


def test_aic_and_bic_by_hand():
    X = [[2, 2], [1, 3]]
    model, fit = tl.PLSA(1, tempered=False).fit(X), 3 * np.log(3 / 8) + 5 * np.log(5 / 8)
    assert model.aic(X) == pytest.approx(-2 * fit + 2)
    assert model.bic(X) == pytest.approx(-2 * fit + np.log(8))


@pytest.mark.parametrize(
    "model",
    [
        tl.MixtureOfUnigrams(5),
        tl.MixtureOfUnigrams(5, inference="collapsed"),
        tl.PLSA(5),
        tl.PLSA(5, tempered=False),
        tl.NMF(5, loss="kl"),
        tl.CoClustering(5),
        tl.LDA(5),
        tl.LDA(5, inference="variational"),
        tl.LDA(5, inference="online"),
        tl.LDA(5, inference="gibbs", max_iter=100),
    ],
    ids=repr,
)
def test_defaults_recover_planted_topics_from_any_seed(model, blocks):
    train, test = blocks.corpus.split()
    for seed in range(6):
        model.set_params(random_state=seed).fit(train)
        assert tl.match_topics(blocks.beta, model)[1].min() > 0.9
        assert 20 <= tl.perplexity(model, test) <= 23
