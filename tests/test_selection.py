"""A document stays on one side of a split."""

import numpy as np
import pytest

import topiclab as tl


@pytest.fixture(scope="module")
def private():
    """Each of 40 documents repeats four words of its own, which no other could predict."""
    texts = [f"a{d} b{d} c{d} d{d}. " * 50 for d in range(40)]
    return tl.Corpus.from_texts(texts, passage_words=40, min_df=1)


def test_a_split_keeps_passages_together(private):
    train, test = private.split(0.25)
    assert len(set(test.source)) == 10 and not set(test.source) & set(train.source)
    assert len(train) + len(test) == len(private) > 40


def test_the_sweep_cannot_learn_a_test_document_from_its_other_passages(private):
    table = tl.sweep(private, [40], tl.MixtureOfUnigrams(), verbose=False)
    assert table.perplexity[40] > private.shape[1]


def test_one_long_text_cannot_be_split_but_still_gets_a_k():
    rng, subjects = np.random.default_rng(0), ["ship sea sail mast crew", "tax loan debt coin bank"]
    text = ". ".join(" ".join(rng.choice(subjects[i // 20].split(), 30)) for i in range(40))
    corpus = tl.Corpus.from_texts([text], passage_words=30)
    with pytest.raises(ValueError, match="two documents"):
        corpus.split()
    model = tl.find_topics(corpus, tell=None)
    assert model.n_components == 2 and "stretches" in model.topics_.choices["notes"][-1]
