"""Learned priors are near the truth where there is one, and never run away."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

import topiclab as tl
from topiclab.topics import priors

METHODS = ["cvb0", "gibbs", "online", "variational"]


@pytest.mark.parametrize(("shape", "rate"), [(0, 0), (2, 100)])
def test_a_symmetric_prior_maximizes_the_evidence_times_the_hyperprior(shape, rate):
    n = np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(0.4, 20, (5, 30)))

    def loss(a):
        words, totals = (
            gammaln(n + a) - gammaln(a),
            gammaln(n.sum(axis=1) + 30 * a) - gammaln(30 * a),
        )
        return totals.sum() - words.sum() - shape * np.log(a) + rate * a

    learned = priors.learn_symmetric(n, 1.0, priors.Hyperprior(shape, rate), n_steps=300)
    assert learned == pytest.approx(minimize_scalar(loss, bounds=(0.01, 10)).x, rel=1e-3)


def test_an_asymmetric_prior_is_recovered():
    rng = np.random.default_rng(0)
    n = rng.multinomial(60, rng.dirichlet([2, 0.5, 0.1], 5000))
    learned = priors.learn_asymmetric(n, np.ones(3), priors.FLAT, 300)
    np.testing.assert_allclose(learned, [2, 0.5, 0.1], rtol=0.08)


@pytest.mark.parametrize("inference", ["cvb0", "gibbs", "online"])
@pytest.mark.parametrize(
    ("alpha", "eta", "length", "K"), [(0.03, 0.3, 15, 5), (0.6, 0.1, 40, 10), (1.5, 0.02, 60, 8)]
)
def test_planted_priors_far_from_the_start_are_learned(inference, alpha, eta, length, K):
    beta = tl.datasets.random_topics(K, 600, eta, random_state=1)
    corpus = tl.datasets.sample_lda(alpha, beta, 1200, length, random_state=1).corpus
    model = tl.LDA(K, inference=inference, random_state=0).fit(corpus)
    assert model.alpha_.mean() == pytest.approx(alpha, rel=0.25)
    factor = 3 if inference == "online" else 2  # it sees only the words that its sample has met
    assert eta / factor < model.eta_ < factor * eta
    empty = model.transform(np.zeros((1, 600)))[0]
    np.testing.assert_allclose(empty, model.alpha_ / model.alpha_.sum())


@pytest.mark.parametrize("D", [20, 60])
@pytest.mark.parametrize(
    "model", [*(tl.LDA(inference=method) for method in METHODS), tl.MixtureOfUnigrams()], ids=repr
)
def test_a_small_survey_gets_distinct_topics(model, D, speeches):
    answers = [" ".join(text.split()[:25]) for text in speeches.texts[::200][:D]]
    model.set_params(n_components=4, random_state=0).fit(tl.Corpus.from_texts(answers))
    beta = model.components_
    overlaps = np.minimum(beta[:, None], beta).sum(axis=2)[np.triu_indices(4, 1)]
    assert overlaps.max() < 0.8 and tl.diversity(model) > 0.6 and model.eta_ < 1
    if isinstance(model, tl.LDA):
        assert model.alpha_.min() >= 0.01 and model.alpha_.max() < 1


def test_even_counts_leave_the_unigrams_prior_finite():
    assert tl.Unigram().fit(np.ones((1, 200))).eta_ < 5


def test_short_texts_are_folded_in_with_more_caution_only_if_that_predicts_better(speeches, blocks):
    openings = tl.Corpus.from_texts(" ".join(text.split()[:9]) for text in speeches.texts)
    train, test = openings.split(0.2)
    topics = tl.LDA(10, random_state=0).fit(train).topics_
    bold = tl.Topics(topics.fitted, topics.vocabulary_, alpha=topics.rule.alpha)
    assert tl.perplexity(topics, test) < 0.995 * tl.perplexity(bold, test)
    assert tl.LDA(5, random_state=0).fit(blocks.corpus).topics_.rule.caution == 1
