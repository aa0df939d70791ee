"""The value that a fit leaves, and its edits."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

import topiclab as tl

MODELS = [
    tl.LDA(5),
    tl.LDA(5, inference="variational"),
    tl.PLSA(5),
    tl.MixtureOfUnigrams(5),
    tl.NMF(5),
    tl.CoClustering(5),
]


@pytest.fixture(scope="module")
def lda(blocks):
    return tl.LDA(5, random_state=0).fit(blocks.corpus)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_merged_proportions_add_and_merged_words_average_by_share(model, blocks, tmp_path):
    corpus = blocks.corpus[(blocks.theta[:, 0] == 0) | (np.arange(500) < 150)]  # one small topic
    model = clone(model).set_params(random_state=0).fit(corpus)
    small, large = model.topic_of("w0"), model.topic_of("w99")
    tl.save(model.merge_topics([small, large]), tmp_path / "merged.npz")
    merged, W = tl.load(tmp_path / "merged.npz"), model.transform(corpus)

    numbers = [k for k in range(5) if k != large]
    assert list(merged.topics_.numbers) == list(merged.top_words().index) == numbers
    assert type(merged) is type(model) and len(model.components_) == 5
    W[:, small] += W[:, large]
    np.testing.assert_allclose(merged.transform(corpus), W[:, numbers], atol=1e-12)
    tokens = corpus.counts.sum(axis=0).reshape(5, 20).sum(axis=1)
    words = merged.components_[numbers.index(small)]
    assert words[:20].sum() == pytest.approx(tokens[0] / (tokens[0] + tokens[4]), abs=0.02)
    assert words.sum() == pytest.approx(1)


def test_topics_keep_their_numbers_everywhere(lda, blocks):
    corpus = blocks.corpus
    edited = lda.merge_topics([1, 2]).drop_topics([0]).name_topics({4: "last"})
    assert edited.transform(corpus).shape == (500, 4) and not lda.names_
    np.testing.assert_allclose(edited.transform(corpus).sum(axis=1), 1)
    labels = ["1", "3", "4 last"]
    assert list(edited.top_words().index) == list(tl.relevant_words(edited, corpus).index) == labels
    assert list(edited.get_feature_names_out()) == ["lda0", "lda1", "lda3", "lda4"]
    for table in (tl.prevalence, tl.document_topics):
        assert list(table(edited, corpus)) == labels
        np.testing.assert_allclose(table(edited, corpus)["4 last"], table(lda, corpus)[4])
    pd.testing.assert_frame_equal(
        tl.typical_documents(edited, corpus, 4), tl.typical_documents(lda, corpus, 4)
    )
    word = lda.top_words().loc[4, 0]
    assert edited.topic_of(word) == 4 and edited.top_words().loc["4 last", 0] == word
    ax = tl.plots.topics(edited).axes[-1]
    assert ax.get_title() == "topic 4: last" and ax.get_yticklabels()[0].get_text() == word
    assert ax.patches[0].get_facecolor() == tl.plots.topics(lda).axes[4].patches[0].get_facecolor()


def test_a_document_shows_merged_topics_by_number_and_dropped_ones_not_at_all():
    topics = (
        tl.Topics(np.eye(4), ["oak", "elm", "cod", "tax"]).merge_topics([1, 0]).drop_topics([2])
    )
    html = tl.plots.document(topics, tl.Corpus.from_texts(["oak elm cod tax"]), 0).data
    assert [html.count(f"<sub>{k}</sub>") for k in range(4)] == [0, 2, 0, 1] and "cod" in html


@given(st.permutations(range(5)), st.integers(0, 99))
def test_merging_in_steps_is_merging_at_once(order, seed):
    rng = np.random.default_rng(seed)
    topics, X, (a, b, c) = tl.Topics(rng.random((5, 7))), rng.poisson(1, (3, 7)), order[:3]
    steps, once = topics.merge_topics([b, c]).merge_topics([a, b]), topics.merge_topics([a, b, c])
    assert steps.numbers == once.numbers == tuple(sorted({*range(5)} - {b, c}))
    np.testing.assert_allclose(steps.components_, once.components_)
    np.testing.assert_allclose(steps.transform(X), once.transform(X))


def test_a_merge_keeps_a_name_and_shows_what_was_shown():
    topics = tl.Topics(np.eye(4)).name_topics({2: "navy"}).drop_topics([0, 1])
    assert topics.merge_topics([0, 2]).names_ == {0: "navy"} and topics.names_ == {2: "navy"}
    assert topics.merge_topics([0, 2]).dropped == {1} and topics.merge_topics([0, 1]).dropped == {0}


def test_a_stream_keeps_its_edits(blocks):
    model = tl.LDA(5, inference="online", random_state=0).partial_fit(blocks.corpus[:250])
    edited = model.merge_topics([0, 1]).partial_fit(blocks.corpus[250:])
    assert len(model.history_) == 1 and edited.numbers == (0, 2, 3, 4)
    later = model.partial_fit(blocks.corpus[250:]).merge_topics([0, 1])
    np.testing.assert_allclose(edited.components_, later.components_)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda m: m.merge_topics([1, 1]), "two topics or more"),
        (lambda m: m.merge_topics([1, 5]), "no topic 5"),
        (lambda m: m.merge_topics([1, 2]).drop_topics([2]), "no topic 2"),
        (lambda m: m.drop_topics(range(5)), "every topic"),
        (lambda m: m.drop_topics(3), "a list"),
    ],
)
def test_impossible_edits_are_refused(edit, cause, lda):
    with pytest.raises((ValueError, TypeError), match=cause):
        edit(lda)


def test_the_value_never_changes(lda, blocks):
    topics, theta = lda.topics_, lda.transform(blocks.corpus)
    with pytest.raises(AttributeError):
        topics.rule = None
    with pytest.raises(ValueError, match="read-only"):
        topics.components_[0, 0] = 1
    topics.names_[0], topics.settings["alpha"] = "navy", 3
    assert not topics.names_ and topics.settings["alpha"] is None
    changed = pickle.loads(pickle.dumps(lda)).set_params(inference="variational")
    np.testing.assert_array_equal(changed.transform(blocks.corpus), theta)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[1, -1]],), "Negative"),
        (([[1, np.nan]],), "NaN"),
        (([[1, 1], [0, 0]],), "Topic 1 has no weight"),
        (([[1, 1, 1]], ["a", "b"]), "3 distinct words"),
        (([[1, 1]], ["a", "a"]), "2 distinct words"),
        ((pd.DataFrame({"a": [9], "b": [1]}), ["b", "a"]), "already words"),
        (([[1, 1]], {"b": 1, "a": 0}), "order of the columns"),
    ],
)
def test_what_cannot_be_topics_is_refused(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        tl.Topics(*arguments)


def test_the_planted_topics_score_as_they_should_and_survive_saving(blocks, tmp_path):
    table = pd.DataFrame(blocks.beta, columns=blocks.corpus.vocabulary).iloc[:, ::-1]
    tl.save(tl.Topics(table, alpha=1e-3).drop_topics([1]), tmp_path / "topics.npz")
    topics = tl.load(tmp_path / "topics.npz")
    assert isinstance(topics, tl.Topics) and topics.dropped == {1}
    assert tl.perplexity(topics, blocks.corpus) == pytest.approx(20, rel=1e-3)
    np.testing.assert_allclose(topics.transform(blocks.corpus), blocks.theta, atol=1e-3)
