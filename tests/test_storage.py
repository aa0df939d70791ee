import json
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import issparse

import topiclab as tl
from topiclab.core.arrays import dense
from topiclab.storage.values import decode

RELEASED = Path(__file__).parent / "data" / "format1"
FORMAT_2 = RELEASED.with_name("format2")
CLASSES = [n for n in tl.__all__ if n[0].isupper() and hasattr(getattr(tl, n), "fit")]


@pytest.mark.parametrize("name", CLASSES)
def test_every_model_comes_back_whole(name, blocks, tmp_path):
    model = getattr(tl, name)().fit(blocks.corpus[:60]).name_topics({0: "=née"})
    tl.save(model, tmp_path / "model")
    again = tl.load(tmp_path / "model")
    assert vars(again).keys() == vars(model).keys() and again.get_params() == model.get_params()
    assert again.names_ == {0: "=née"} and list(again.vocabulary_) == list(model.vocabulary_)
    np.testing.assert_array_equal(again.transform(blocks.corpus), model.transform(blocks.corpus))


def test_a_loaded_stream_goes_on_as_if_it_never_stopped(blocks, tmp_path):
    model = tl.LDA(
        5, inference="online", seed_words={"a": ["w0"]}, random_state=np.random.default_rng(0)
    )
    tl.save(model.partial_fit(blocks.corpus[:250]), tmp_path / "model.npz")
    ends = [
        m.partial_fit(blocks.corpus[250:]).lambda_ for m in (model, tl.load(tmp_path / "model.npz"))
    ]
    np.testing.assert_allclose(*ends)


@pytest.mark.parametrize("name", CLASSES)
def test_files_of_format_1_still_open(name):
    """Never regenerate these files: they stand for what users have stored."""
    model = tl.load(RELEASED / f"{name}.npz")
    expected = json.loads((RELEASED / "transforms.json").read_text())[name]
    np.testing.assert_allclose(model.transform(tl.datasets.toy()), expected, atol=1e-4)
    assert model.names_ == {0: "first"}
    with pytest.raises(TypeError, match="does not know how its text was counted"):
        model.transform(["ship sea"])


@pytest.mark.parametrize("name", CLASSES)
def test_format_1_loses_no_attribute_and_can_be_saved_again(name, tmp_path):
    archive = np.load(RELEASED / f"{name}.npz")
    stored = decode(json.loads(archive["manifest"].tobytes())["fitted"], archive)
    tl.save(tl.load(RELEASED / f"{name}.npz"), tmp_path / "again.npz")
    model = tl.load(tmp_path / "again.npz")
    assert type(model) is getattr(tl, name)
    for attribute, value in stored.items():
        found = model.topics_.rule.b if attribute == "word_weights_" else getattr(model, attribute)
        if attribute == "counts_":  # it is now worked out from the topics
            np.testing.assert_allclose(found, value, atol=1e-12)
        else:
            np.testing.assert_equal(
                dense(found) if issparse(found) else found,
                dense(value) if issparse(value) else value,
            )


@pytest.mark.parametrize("inference", ["variational", "online"])
def test_seeded_models_of_format_1_give_the_proportions_that_they_gave(inference):
    model = tl.load(RELEASED / f"seeded_{inference}.npz")
    expected = json.loads((RELEASED / "seeded.json").read_text())[inference]
    if inference == "online":
        assert model.n_documents_ == 6 and model.counts_.sum() == pytest.approx(24)
    np.testing.assert_allclose(model.transform(tl.datasets.toy()), expected["theta"], atol=1e-9)
    np.testing.assert_allclose(model.lambda_, expected["lambda"])


@pytest.mark.parametrize("name", sorted(path.stem for path in FORMAT_2.glob("*.npz")))
def test_files_of_format_2_still_open(name):
    """Never regenerate these either."""
    model, expected = (
        tl.load(FORMAT_2 / f"{name}.npz"),
        json.loads((FORMAT_2 / "transforms.json").read_text()),
    )
    np.testing.assert_allclose(model.transform(expected["texts"]), expected[name], atol=1e-6)
    assert model.names_ == {0: "first"}


def test_damaged_and_newer_files_are_refused(tmp_path):
    path, good = tmp_path / "model.npz", (RELEASED / "LDA.npz").read_bytes()
    flipped = bytes(b ^ (i == 200) for i, b in enumerate(good))
    for content in (good[:-30], flipped, b"", b"text"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            tl.load(path)
    np.savez(path, manifest=np.array([{"format": 1}]))  # a pickle
    with pytest.raises(ValueError, match="damaged"):
        tl.load(path)
    np.savez(path, manifest=np.frombuffer(b'{"format": 3}', np.uint8))
    with pytest.raises(ValueError, match="newer topiclab"):
        tl.load(path)
