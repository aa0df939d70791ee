from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topiclab as tl
from topiclab.text.cleaning import hide_non_words, mend
from topiclab.text.repeats import counted_once


def words(text, **options):
    corpus = tl.Corpus.from_texts([text], stop_words=None, **options)
    return corpus.vocabulary.repeat(corpus.counts.toarray()[0]).tolist()


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("RT @ann_lee: tea http://t.co/Ab1 via @bob", "tea via"),
        ("tea www.example.org/menu, bit.ly/x9 pic.twitter.com/Zq htt…", "tea"),
        ("write to ann.lee+1@example.co.uk #tea", "write to tea"),
        ('<p class="big">tea</p><BR/><a href=/menu target="_blank">cake</a>', "tea cake"),
        ("<style>p {color: red}</style>tea<!-- note --><script>go()</script>", "tea"),
        ("caf&eacute; &amp;amp; don&#39;t &lt;b&gt;tea&lt;/b&gt;", "café don't tea"),
        ("cafÃ© donâ€™t donâ\x80\x99t", "café don't don't"),
        ("\x1b[32mgreen\x1b[0m tea", "green tea"),
        ("dirty.staff/food (http://x.com/a).tea", "dirty staff food tea"),
        ("x<y and z>3", "x y and z"),
        ("and/or the http protocol, R&D, meet @ noon", "and or the http protocol r d meet noon"),
        ("pâté à Noël", "pâté à noël"),
        ("看http://t.co/x音乐", "看 音乐"),
    ],
)
def test_only_words_are_counted(text, counted):
    assert words(text) == sorted(counted.split())


def test_every_way_of_counting_cleans_unless_told_not_to():
    path = Path(__file__).parents[1] / "data/tables/links_and_markup.csv"
    corpus, junk = tl.read_corpus(path), {"br", "amp", "rt", "https", "org", "someone"}
    assert corpus.to_frame().coffee.sum() == 2
    assert junk.isdisjoint([*corpus.vocabulary, *tl.CorpusStream(path).vocabulary])
    assert junk <= set(tl.read_corpus(path, clean=False).vocabulary)
    assert tl.Unigram().fit(corpus).check_documents(["@coffee t&#101;a"]).sum() == 1


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"<>/@&;=. \n", "a", "http:", "amp", "RT", "Ã©", "é"]), max_size=14)
)
def test_hiding_keeps_places_and_mending_twice_changes_nothing(parts):
    text = mend("".join(parts))
    hidden = hide_non_words(text)
    assert all(new in (old, " ") for old, new in zip(text, hidden, strict=True))
    assert mend(text) == text


def test_no_passage_begins_inside_a_tag():
    text = 'Good tea. <img alt="A cup. On a table. By a window" src="x.png"> ' * 60
    corpus = tl.Corpus.from_texts([text], passage_words=20)
    assert len(corpus) > 5 and list(corpus.vocabulary) == ["good", "tea"]


def test_turkish_has_its_own_small_letters():
    text = "İstanbul ve istanbul için bu IŞIK ile ışık da çok ama bir Irmak"
    corpus = tl.Corpus.from_texts([text], extra_stop_words=["IRMAK"], language="turkish")
    assert corpus.to_frame()[["istanbul", "ışık"]].to_numpy().tolist() == [[2, 2]]
    assert "ırmak" not in corpus.vocabulary and corpus.encode(["Işık"]).counts.sum() == 1
    assert words("İzmir India") == ["india", "izmir"]


def test_a_dropped_word_takes_its_other_forms_with_it():
    options = {"language": "english", "stem": True, "extra_stop_words": ["Job"]}
    corpus = tl.Corpus.from_texts(["jobs jobs job tax"], **options)
    assert list(corpus.vocabulary) == ["tax"]


@pytest.mark.parametrize(
    "footer",
    [
        " This message {d} is confidential, and meant solely for zebras; delete it otherwise",
        "\nSent by zebras",
    ],
)
def test_copies_and_boilerplate_are_counted_once(footer, speeches):
    own = [" ".join(text.split()[:30]) for text in speeches.texts[::150]]
    texts = [text + footer.format(d=d) * (d % 3 == 0) for d, text in enumerate(own)]
    corpus = tl.Corpus.from_texts([*texts, *[texts[1].upper()] * 9, "", ""])
    once, zebras = counted_once(corpus), corpus.column("zebras")
    assert once.n_copies == 9 and once.n_trimmed >= 33 and once.boilerplate[zebras]
    assert once.counts[:, [zebras]].sum() <= 1 and once.counts[100:].nnz == 0
    kept = once.counts[:100, ~once.boilerplate].sum(axis=1)
    assert np.mean(kept == corpus.encode(own).counts[:, ~once.boilerplate].sum(axis=1)) > 0.95
