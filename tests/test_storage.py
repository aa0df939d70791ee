import json
from pathlib import Path

import numpy as np
import pytest

import topiclab as tl

RELEASED = Path(__file__).parent / "data" / "format1"
CLASSES = [name for name in tl.__all__ if name[0].isupper() and "Corpus" not in name]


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
    np.savez(path, manifest=np.frombuffer(b'{"format": 2}', np.uint8))
    with pytest.raises(ValueError, match="newer topiclab"):
        tl.load(path)
