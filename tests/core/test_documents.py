"""New documents reach a model in its own words, and keep their ids."""

import numpy as np
import pandas as pd
import pytest

import topiclab as tl


@pytest.fixture(scope="module")
def corpus(speeches):
    return tl.Corpus.from_texts(speeches.texts[::12], stem=True, phrases=True)


@pytest.mark.parametrize("kind", [tl.LDA, tl.LSI])
def test_a_saved_model_counts_new_text_by_its_own_rules(kind, corpus, speeches, tmp_path):
    tl.save(kind(6, random_state=0).fit(corpus), tmp_path / "model.npz")
    model, texts = tl.load(tmp_path / "model.npz"), speeches.texts[1::30]
    right = model.transform(corpus.encode(texts).counts)
    plain_with_its_words = tl.Corpus(corpus.counts, corpus.vocabulary).encode(texts)
    for given in (tl.Corpus.from_texts(texts), plain_with_its_words, texts, iter(texts)):
        np.testing.assert_array_equal(model.transform(given), right)
    for given in (np.array(texts), pd.Series(texts), pd.Series(texts).array):
        np.testing.assert_array_equal(model.transform(given), right)


def test_scores_take_raw_text(corpus, speeches):
    model, texts = tl.LDA(6, random_state=0).fit(corpus), [None, *speeches.texts[1::60]]
    for score in (tl.perplexity, tl.left_to_right_perplexity, tl.coherence, tl.prevalence):
        np.testing.assert_array_equal(score(model, texts), score(model, corpus.encode(texts)))


def test_bare_counts_are_matched_by_word_and_weights_are_kept(corpus):
    model = tl.LSI(3).fit(corpus)
    backwards = tl.Corpus(corpus.counts[:, ::-1], corpus.vocabulary[::-1])
    np.testing.assert_allclose(model.transform(backwards), model.transform(corpus))
    doubled = tl.Corpus(2 * corpus.counts, corpus.vocabulary, corpus.texts)
    np.testing.assert_allclose(model.transform(doubled), 2 * model.transform(corpus))


def test_a_word_that_is_rare_in_the_new_text_is_not_lost():
    model = tl.LSI(1).fit(tl.Corpus.from_texts(["ship sea"]))
    new = tl.Corpus.from_texts(["ship sea", "sea"], min_df=2)
    np.testing.assert_array_equal(model.check_documents(new).toarray(), [[1, 1], [1, 0]])


def test_a_long_text_is_cut_as_the_corpus_was():
    texts = ["Ship sea sail. " * 40 + "Tax loan debt. " * 20, "tax loan", "ship sea"]
    corpus = tl.Corpus.from_texts(texts, passage_words=30)
    model = tl.MixtureOfUnigrams(2, random_state=0).fit(corpus)
    assert model.transform(texts)[0, model.topic_of("sea")] == pytest.approx(2 / 3)
    np.testing.assert_allclose(model.transform(texts), tl.document_topics(model, corpus))


@pytest.mark.parametrize("kind", [tl.LDA, tl.LSI])
def test_a_loaded_model_asks_for_the_users_tokenizer(kind, tmp_path):
    def by_commas(text):
        return text.split(",")

    texts, path = ["new york,ship", "tax,new deal"], tmp_path / "model.npz"
    corpus = tl.Corpus.from_texts(texts, tokenizer=by_commas)
    right = (model := kind(2, random_state=0).fit(corpus)).transform(texts)
    tl.save(model, path)
    tl.save(tl.load(path), path)
    for given in (texts, tl.Corpus.from_texts(texts)):
        with pytest.raises(ValueError, match="your own tokenizer, by_commas"):
            tl.load(path).transform(given)
    np.testing.assert_array_equal(tl.load(path).transform(corpus), right)
    np.testing.assert_array_equal(tl.load(path, tokenizer=by_commas).transform(texts), right)


def test_a_saved_model_holds_no_word_outside_its_vocabulary(tmp_path):
    texts = ["ships and taxes", "the ship was taxed by Quigley"]
    corpus = tl.Corpus.from_texts(texts, language="english", stem=True, min_df=2)
    tl.save(tl.Unigram().fit(corpus), tmp_path / "model.npz")
    assert (
        b"ship" in (content := (tmp_path / "model.npz").read_bytes()) and b"quigley" not in content
    )


def test_topics_from_ready_counts_refuse_raw_text(blocks):
    for model in (tl.Unigram().fit(blocks.corpus), tl.Topics([[1, 1]], ["w0", "w1"])):
        for call in (tl.perplexity, tl.document_topics):
            with pytest.raises(TypeError, match="does not know how its text was counted"):
                call(model, ["w0 w1"])


def test_a_series_index_is_the_id_in_every_table():
    texts = pd.Series({70: "ship sea " * 30, 30: "", 50: "tax loan"})
    corpus = tl.Corpus.from_texts(texts, passage_words=20)
    model = tl.LDA(2, random_state=0).fit(corpus)
    for documents in (corpus, texts, corpus.encode(texts)):
        table = tl.document_topics(model, documents)
        assert list(table.index) == [70, 30, 50] and table.loc[30].isna().all()
    last = len(corpus) - 1
    typical = tl.typical_documents(model, corpus, model.topic_of("tax"), n=1)
    assert typical.id.to_dict() == tl.search(corpus, "loan").id.to_dict() == {last: 50}
    assert list(tl.document_topics(model, corpus[last]).index) == [50]


def test_labels_in_another_order_are_matched_by_id():
    texts = pd.Series({"a": "ship " * 50, "b": "tax"})
    groups = pd.Series({"b": "money", "a": "sea"}, name="group")
    corpus = tl.Corpus.from_texts(texts, groups.to_frame(), passage_words=20)
    topics = tl.Topics(np.eye(2), ["ship", "tax"], alpha=1e-9, lexicon=corpus.lexicon)
    assert len(corpus) > 2
    for documents, by in [(corpus, "group"), (corpus, groups), (texts, groups)]:
        assert tl.prevalence(topics, documents, by)[0].round().to_dict() == {"money": 0, "sea": 1}
    with pytest.raises(TypeError, match="pass their column alone"):
        topics.transform(texts.to_frame("text").assign(tax=1))


def test_a_table_of_counts_gives_its_words_and_ids():
    table = tl.datasets.toy().to_frame().set_axis(list("uvwxyz"))
    model = tl.LDA(2, random_state=0).fit(table)
    shuffled = table.iloc[:, ::-1].assign(zebra=1)
    np.testing.assert_allclose(model.transform(shuffled), model.transform(table.to_numpy()))
    assert list(tl.document_topics(model, table).index) == list("uvwxyz")
    assert tl.typical_documents(model, table, model.topic_of("sea"), 1).id.tolist() == ["v"]
    with pytest.raises(ValueError, match="No column"):
        model.transform(table.add_prefix("other "))
