import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topiclab as tl
from topiclab.text.counting import count_words
from topiclab.text.passages import cut_into_passages


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("किताब पानी", ["किताब", "पानी"]),
        (unicodedata.normalize("NFD", "Résumé") + " résumé", ["résumé", "résumé"]),
        ("猫 吃 鱼", ["猫", "吃", "鱼"]),
        ("我们喜欢音乐", ["我们", "们喜", "喜欢", "欢音", "音乐"]),
        ("We've don’t Nation’s 12% b2b", ["we've", "don't", "nation", "b2b"]),
    ],
)
def test_tokens(text, tokens):
    assert tl.tokenize(text) == tokens


@settings(max_examples=200)
@given(st.text("aB1'’ʼ é\u0301Σ猫_-.\n\xa0\xad", max_size=30))
def test_the_fast_count_agrees_with_the_tokenizer(text):
    X, words = count_words([text], tl.tokenize)
    assert dict(zip(words, X.toarray()[0], strict=True)) == Counter(tl.tokenize(text))


def test_thai_without_spaces_asks_for_a_tokenizer():
    with pytest.raises(ValueError, match="tokenizer"):
        tl.Corpus.from_texts(["ภาษาไทยเป็นภาษาที่มีระดับเสียงของคำแน่นอน"])


def test_stop_words_are_few():
    corpus = tl.Corpus.from_texts(["We've the fire system, and don’t bill"])
    assert list(corpus.vocabulary) == ["bill", "fire", "system"]


def test_a_single_string_is_refused():
    with pytest.raises(TypeError, match="single string"):
        tl.Corpus.from_texts("oak elm")


def test_an_empty_text_keeps_its_row_and_is_never_ranked():
    corpus = tl.Corpus.from_texts(["oak elm", None, "cod eel"])
    assert list(corpus.empty) == [False, True, False]
    assert list(tl.search(corpus, "eel oak oak").index) == [0, 2]


def test_unknown_words_are_counted():
    new = tl.Corpus.from_texts(["oak elm"]).encode(["the ash oak ash"])
    assert (
        new.to_frame().to_dict("records") == [{"elm": 0, "oak": 1}] and new.unknown_tokens[0] == 2
    )


def test_pruning_adapts_or_names_its_setting():
    texts = [f"word{i}" for i in range(900)]
    assert tl.Corpus.from_texts(texts).shape == (900, 900)
    with pytest.raises(ValueError, match="min_df=2"):
        tl.Corpus.from_texts(texts, min_df=2)


def test_tfidf_by_hand():
    weighted = np.array([2 * np.log(3 / 2), np.log(3)])
    np.testing.assert_allclose(
        tl.tfidf([[2, 1], [1, 0]]).toarray(), [weighted / np.hypot(*weighted), [1, 0]]
    )


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (
            "french",
            "Le prix de l'eau et les prix de la mer, c'est l’eau qu'il a",
            {"prix", "eau", "mer"},
        ),
        ("german", "Der Krieg und die Stadt ist nicht in dem Wald", {"krieg", "stadt", "wald"}),
        (
            "spanish",
            "El estado y la guerra de los reyes en un mar",
            {"estado", "guerra", "reyes", "mar"},
        ),
        ("russian", "Он не был в городе, и она на море с ним", {"городе", "море"}),
    ],
)
def test_stop_words_follow_the_language(language, text, words):
    corpus = tl.Corpus.from_texts([text])
    assert corpus.lexicon.language == language and set(corpus.vocabulary) == words


def test_stems_are_shown_as_the_commonest_word():
    corpus = tl.Corpus.from_texts(
        ["economies economy economy having"], stem=True, language="english"
    )
    assert corpus.to_frame().to_dict("records") == [{"economy": 3}]
    assert corpus.encode(["Economies"]).counts.sum() == 1


def test_phrases_are_counted_and_found_again():
    texts = [f"New York x{i} y{i} z{i}" for i in range(12)] + ["New. York"]
    corpus = tl.Corpus.from_texts(texts, phrases=True)
    assert corpus.to_frame()[["new york", "york", "new"]].sum().tolist() == [12, 1, 1]
    assert corpus.spans(0)[0] == ("new york", 0, 8)
    assert corpus.encode(["in new york"]).counts[0, corpus.column("new york")] == 1


@pytest.mark.parametrize(
    "unit", ["One two three four five. ", "a b c d e ", "我们都喜欢听音乐啊好。"]
)
def test_passages_lose_nothing(unit):
    passages, source = cut_into_passages(["short", unit * 100], 100)
    assert "".join(passages[1:]) == (unit * 100).rstrip()
    assert source[0] == 0 and 4 <= (source == 1).sum() <= 6
