import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import topiclab as tl
from topiclab import retrieval


def test_a_uniform_model_has_perplexity_v(blocks):
    assert tl.perplexity(tl.Unigram().fit(np.ones((1, 100))), blocks.corpus) == pytest.approx(100)


def test_perplexity_finds_the_blocks_and_gains_nothing_beyond(blocks):
    train, test = blocks.corpus.split()
    one, five, twenty = (
        tl.perplexity(tl.LDA(K, random_state=0).fit(train), test) for K in (1, 5, 20)
    )
    assert one == pytest.approx(100, rel=0.03) and 20 <= five <= 23 and twenty >= 0.999 * five


def test_repeating_the_test_set_changes_nothing(blocks):
    model, X = tl.LDA(5, random_state=0).fit(blocks.corpus), blocks.corpus.counts[:20]
    for score in (tl.perplexity, tl.left_to_right_perplexity):
        assert score(model, sparse.vstack([X] * 50)) == pytest.approx(score(model, X))


def test_a_model_without_probabilities_has_no_perplexity(blocks):
    with pytest.raises(TypeError, match="no probabilities"):
        tl.perplexity(tl.LSI(2).fit(blocks.corpus), blocks.corpus)


@pytest.mark.parametrize(("ours", "theirs"), [("npmi", "c_npmi"), ("umass", "u_mass")])
def test_coherence_equals_gensims(ours, theirs):
    stored = json.loads(
        (Path(__file__).parents[1] / "data/peers/gensim_coherence.json").read_bytes()
    )
    corpus = tl.Corpus.from_texts(stored["documents"], stop_words=None, min_df=1)
    for topic, expected in zip(stored["topics"], stored[theirs], strict=True):
        ranked = tl.Unigram().fit(tl.Corpus([range(10, 0, -1)], topic.split()))
        assert tl.coherence(ranked, corpus, ours)[0] == pytest.approx(expected, rel=1e-7)


def test_coherence_by_hand_and_with_an_absent_word():
    model = tl.Unigram().fit([[3, 2]])
    assert tl.coherence(model, [[1, 1], [0, 0]])[0] == pytest.approx(1)
    assert tl.coherence(model, [[1, 0], [0, 0]], "umass")[0] == pytest.approx(np.log(2e-12))
    assert tl.coherence(model, [[1, 0], [0, 0]])[0] == pytest.approx(np.log(4e-12) / -np.log(1e-12))
    assert tl.coherence(model, [[1, 1]])[0] == 0


def test_a_tiny_reference_gives_a_score_a_blank_or_a_refusal():
    topics = tl.Topics([[2, 1, 0, 0], [0, 0, 2, 1]], ["ship", "sea", "tax", "loan"])
    reference = tl.Corpus.from_texts(["ship sea", "oak"])
    np.testing.assert_allclose(tl.coherence(topics, reference, n=2), [1, np.nan])
    with pytest.raises(ValueError, match="no word that the model knows"):
        tl.coherence(topics, reference[1])


def test_diversity_and_matching(blocks):
    model = tl.LDA(5, random_state=0).fit(blocks.corpus)
    assert tl.diversity(model, 20) == 1 and tl.diversity(model, 100) == 0.2
    partners, overlap = tl.match_topics([[1, 0, 0], [0, 0.5, 0.5]], [[0, 0, 1], [0.8, 0.2, 0]])
    assert list(partners) == [1, 0] and list(overlap) == pytest.approx([0.8, 0.5])


def test_the_sweep_finds_the_planted_k_and_the_scoreboard_takes_any_model(blocks):
    assert tl.best_k(tl.sweep(blocks.corpus, [2, 4, 5, 6, 10], verbose=False)) == 5
    models = {"lsi": tl.LSI(5), "kernel": tl.KernelPCA(), "unigram": tl.Unigram()}
    board = tl.scoreboard(models, *blocks.corpus.split(), verbose=False)
    assert board.notna().sum(axis=1).tolist() == [2, 0, 3]


def test_precision_by_hand():
    scores, relevant = np.array([4.0, 3, 2, 1]), np.array([True, False, True, False])
    np.testing.assert_allclose(retrieval.precision_recall(scores, relevant), [1] * 5 + [2 / 3] * 4)
    assert retrieval.average_precision(np.ones(4), relevant) == 0.5  # ties get no lucky order
    assert retrieval.average_precision(np.array([1, 0, -np.inf, 0]), relevant) == pytest.approx(
        5 / 9
    )


def test_rankings_against_their_dense_definitions(blocks):
    X, queries = blocks.corpus.counts[:40].toarray(), blocks.corpus.counts[40:43].toarray()
    X[0] = 0
    models = [tl.LDA(K, alpha=1, max_iter=5, tol=0, random_state=0).fit(X) for K in (2, 3)]
    d, q = models[0].transform(X), models[0].transform(queries)
    P = sum(model.transform(X) @ model.components_ for model in models)

    def cosine(A, B):
        return A @ B.T / np.outer(np.linalg.norm(A, axis=1), np.linalg.norm(B, axis=1))

    expected = {
        "dot": (models[0], q @ d.T),
        "cosine": (models[0], cosine(q, d)),
        "kl": (models[0], -(q[:, None] * np.log(q[:, None] / d)).sum(axis=2)),
        "words": (models, cosine(queries, P)),
    }
    for ranking, (given, right) in expected.items():
        scores = retrieval.latent_scores(given, X, queries, ranking, idf=False)
        np.testing.assert_allclose(scores[:, 1:], right[:, 1:], rtol=0.02, atol=1e-3)
        assert (retrieval.mix(scores, retrieval.term_scores(X, queries), 0)[:, 0] == -np.inf).all()


def test_medline_reaches_the_published_figures(research_corpora):
    documents, queries, relevant = tl.datasets.med()
    terms = retrieval.term_scores(documents, queries)
    A, B = tl.tfidf(documents), tl.tfidf(queries, tl.inverse_document_frequency(documents))
    models = [tl.PLSA(K, random_state=0).fit(documents) for K in (32, 48, 64, 80, 128)]
    lsi, plsa = (
        retrieval.latent_scores(tl.LSI(64).fit(A), A, B),
        retrieval.latent_scores(models, documents, queries),
    )
    assert retrieval.average_precision(retrieval.mix(lsi, terms), relevant) > 0.646
    assert retrieval.average_precision(retrieval.mix(plsa, terms), relevant) > 0.721


def test_reading_a_model():
    texts = ["ship sea " * 30, "tax loan " * 10, "", "ship sea " * 20 + "tax loan " * 20]
    corpus = tl.Corpus.from_texts(texts, {"era": ["old", "old", "none", "new"]}, passage_words=20)
    model = tl.LDA(2, alpha=0.001, random_state=0).fit(corpus)
    sea = model.topic_of("ship")
    model.name_topics({sea: "navy"})
    shares = tl.prevalence(model, corpus, "era")[f"{sea} navy"]
    pd.testing.assert_series_equal(
        shares, pd.Series({"new": 0.5, "old": 0.75}), check_names=False, atol=0.01
    )
    np.testing.assert_allclose(
        tl.document_topics(model, corpus).iloc[:, sea], [1, 0, np.nan, 0.5], atol=0.01
    )
    assert all(
        "tax" not in text and text for text in tl.typical_documents(model, corpus, sea, 3).text
    )


def test_relevance_runs_from_frequent_to_distinctive():
    corpus = tl.Corpus.from_texts(["state state state ship"] * 20 + ["state state state tax"] * 20)
    model = tl.MixtureOfUnigrams(2, random_state=0).fit(corpus)
    assert set(tl.relevant_words(model, corpus, 1, weight=1)[0]) == {"state"}
    assert set(tl.relevant_words(model, corpus, 1, weight=0)[0]) == {"ship", "tax"}
