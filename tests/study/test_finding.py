"""`tl.find_topics`, and the command over it."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import topiclab as tl
from topiclab.cli import app
from topiclab.study import number
from topiclab.text.stop_words import stop_lists

SUBJECTS = ["sea", "tax", "oak", "war"]
FILLER = ["said", "really", "thing"]
FOOTER = " Unsubscribe from zebra digest whenever desired; queries reach giraffe headquarters."


def spelled(n):
    return "".join("bcdfghjklm"[int(digit)] for digit in str(n))


def article(rng, k, length):
    own = [SUBJECTS[k], *(f"{SUBJECTS[k]}o{spelled(w)}" for w in range(39))]
    weights = np.r_[0.7 * (zipf := 1 / np.arange(1, 41)) / zipf.sum(), [0.1] * 3]
    return " ".join(rng.choice(own + FILLER, length, p=weights)) + "."


@pytest.fixture(scope="module")
def news():
    """Four subjects under filler words. A third has a footer, and one odd text has 40 copies."""
    rng = np.random.default_rng(0)
    texts = [article(rng, d % 4, 50) + FOOTER * (d % 3 == 0) for d in range(240)]
    return texts + ["Win big casino jackpot bonus chips tonight, lucky gambler friend"] * 40


def test_only_the_subjects_become_topics(news):
    corpus, told = tl.Corpus.from_texts(news), []
    model = tl.find_topics(corpus, tell=told.append)
    choices = model.topics_.choices
    assert isinstance(model, tl.LDA) and sorted(model.top_words(1)[0]) == sorted(SUBJECTS)
    assert set(choices["general_words"]) == set(FILLER) and "zebra" in choices["boilerplate_words"]
    assert choices["copies"] == 39 and told == choices["notes"] and "really" in " ".join(told)
    table = tl.document_topics(model, corpus)
    assert len(table) == 280 and table.notna().all(axis=None)
    assert list(table[:240].idxmax(axis=1)) == [model.topic_of(word) for word in SUBJECTS] * 60
    assert tl.stability(model, corpus, 2).min() > 0.8

    plain = tl.find_topics(corpus, 6, clean=False, tell=None)
    assert {"said", "casino", "zebra"} <= set(plain.top_words().to_numpy().ravel())
    np.testing.assert_array_equal(
        plain.components_, tl.LDA(6, random_state=0).fit(corpus).components_
    )


def test_a_word_can_be_kept_and_a_seed_word_always_is(news):
    corpus = tl.Corpus.from_texts(news)
    model = tl.find_topics(corpus, keep=["Said"], seed_words={"talk": ["really"]}, tell=None)
    assert model.topics_.choices["general_words"] == ["thing"] and model.names_ == {0: "talk"}


@pytest.mark.parametrize(("alpha", "fewest"), [(0.1, 200), (1.0, 180)])
def test_a_corpus_with_no_general_word_loses_few(alpha, fewest):
    beta = np.repeat(np.eye(5), 40, axis=1) / 40
    corpus = tl.datasets.sample_lda(alpha, beta, 600, 60, random_state=0).corpus
    assert tl.find_topics(corpus, 5, tell=None).n_features_in_ >= fewest


def test_a_seed_word_brings_the_phrases_that_took_its_tokens():
    texts = [f"exchange rate x{d}" for d in range(12)] + [f"pin y{d} z{d}" for d in range(12)]
    corpus = tl.Corpus.from_texts(texts, phrases=True)
    model = tl.find_topics(corpus, 2, seed_words={"fx": ["Rate"]}, clean=False, tell=None)
    assert model.topic_of("exchange rate") == 0


def test_the_word_of_a_subject_that_fills_most_of_the_corpus_stays():
    rng = np.random.default_rng(0)
    corpus = tl.Corpus.from_texts([article(rng, d % 10 >= 6, 50) for d in range(500)])
    assert set(tl.find_topics(corpus, 2, tell=None).topics_.choices["general_words"]) == set(FILLER)


def test_the_small_words_of_a_second_language_are_set_aside(news):
    small = sorted(stop_lists()["german"] - stop_lists()["english"])[::12]
    rng = np.random.default_rng(0)
    german = [" ".join(rng.choice([*small, "wald", "baum"], 30)) for _ in range(40)]
    model = tl.find_topics(tl.Corpus.from_texts(news + german, language="english"), 5, tell=None)
    assert set(model.vocabulary_).isdisjoint(small) and "wald" in model.vocabulary_


def test_no_word_heads_many_topics_of_real_text(speeches):
    model = tl.find_topics(speeches[::3], 24, tell=None)
    assert model.top_words().stack().value_counts().max() <= 6
    assert {"great", "made", "time", "present"} <= set(model.topics_.choices["general_words"])
    assert {"navy", "tax", "treaty", "indians", "gold"} <= set(model.vocabulary_)


def test_short_texts_get_the_mixture_unless_told_otherwise():
    rng = np.random.default_rng(0)
    corpus = tl.Corpus.from_texts([article(rng, d % 4, 7) for d in range(400)])
    model = tl.find_topics(corpus, tell=None)
    assert isinstance(model, tl.MixtureOfUnigrams) and model.n_components == 4
    assert set(model.topics_.choices["general_words"]) == set(FILLER)
    for told in ({"model": "lda"}, {"seed_words": {"navy": ["sea"]}}):
        assert isinstance(tl.find_topics(corpus, 4, tell=None, **told), tl.LDA)


def test_a_number_whose_topics_are_unsound_is_passed_over(blocks, monkeypatch):
    def only_few_are_stable(topics, *_):
        return np.full(len(topics.numbers), float(len(topics.numbers) < 5))

    monkeypatch.setattr(number, "overlaps_with_refit", only_few_are_stable)
    K, _, why = number.choose_k(blocks.corpus[:100], tl.LDA(random_state=0))
    assert K == 4 and "Passed over, for too few such topics: 5 (0%)" in why


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["oak", "oak oak"], {}, "only one word"),
        (["oak elm"], {"keep": ["the"]}, "not counted"),
        (["oak elm"], {"model": "mixture", "seed_words": {"a": ["oak"]}}, "LDA only"),
        (["oak elm"], {"model": "plsa"}, "model must be one of"),
    ],
)
def test_what_cannot_be_done_is_refused(texts, options, cause):
    with pytest.raises(ValueError, match=cause):
        tl.find_topics(tl.Corpus.from_texts(texts), **options)


def test_the_command_records_what_it_did(news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame({"text": news, "price": "1,50", "day": "31.12.2023", "n": range(280)})
    table.to_csv("in.csv", sep=";", index=False)
    line = "fit in.csv --topics 9 --where n>=10 --drop Thing --keep said --seed 3 --out out"
    output = CliRunner().invoke(app, line.split()).output
    assert "belong to no subject: really" in output and "weak: " in output and "Chose LDA" in output

    rows = pd.read_csv("out/documents.csv", dtype=str)
    assert list(rows.document) == list(rows.n) == [str(n) for n in range(10, 280)]
    assert set(rows.price) == {"1,50"} and set(rows.day) == {"31.12.2023"}
    record = json.loads((tmp_path / "out/settings.json").read_bytes())
    assert record["reading"]["where"] == ["n>=10"] and record["choices"]["keep"] == ["said"]
    assert record["fit"]["random_state"] == 3 and "thing" in record["counting"]["stop_words"]
    methods = (tmp_path / "out/methods.md").read_text(encoding="utf-8")
    tokens = rows.tokens.astype(int).sum()
    for part in ("270 documents", f"{tokens:,} tokens", "9 topics", "(seed 3)", "Blei, D. M."):
        assert part in methods
    assert "Nigam" not in methods and str(tmp_path) not in methods + json.dumps(record)
