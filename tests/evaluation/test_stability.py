import numpy as np
import pytest

import topiclab as tl


def test_clear_topics_come_back_and_so_do_their_merges(blocks):
    model = tl.LDA(5, random_state=0).fit(blocks.corpus)
    assert tl.stability(model, blocks.corpus).min() > 0.7
    merged = model.merge_topics([1, 3])
    scores = tl.stability(merged, blocks.corpus, 2)
    assert scores.shape == (4,) and scores.min() > 0.4 and scores[1] > 0.9
    np.testing.assert_array_equal(scores, tl.stability(merged.topics_, blocks.corpus, 2))


def test_it_is_no_higher_than_what_random_starts_give(speeches):
    corpus = speeches[::2]
    model = tl.LDA(20, tol=1e-4, random_state=0).fit(corpus)
    refits = [
        tl.LDA(20, tol=1e-4, init="random", random_state=seed).fit(corpus) for seed in (11, 12)
    ]
    independent = np.mean([tl.match_topics(model, refit)[1] for refit in refits])
    assert independent - 0.08 < tl.stability(model, corpus, 2).mean() < independent + 0.02


@pytest.mark.parametrize("model", [tl.LDA(), tl.MixtureOfUnigrams(), tl.PLSA()], ids=repr)
def test_topics_of_noise_are_unstable(model):
    zipf = 1 / np.arange(1, 301)
    noise = tl.datasets.sample_unigram(zipf / zipf.sum(), 300, 30, random_state=0).corpus
    model.set_params(n_components=5, random_state=0).fit(noise)
    assert tl.stability(model, noise, 2).max() < 0.4


def test_topics_that_are_all_alike_are_unstable(blocks):
    model = tl.LDA(4, alpha=500, eta=500, random_state=0).fit(blocks.corpus)
    assert tl.stability(model, blocks.corpus, 2).max() == 0


def test_another_tools_topics_get_a_blank_and_the_reason(blocks):
    with pytest.warns(UserWarning, match="needs refits"):
        assert np.isnan(tl.stability(tl.Topics(blocks.beta), blocks.corpus)).all()
