"""Save and load fitted models, with no pickle: loading a file never runs code.

A file is a NumPy .npz archive. Its `manifest` is UTF-8 JSON with the format's version, the
model's class, its settings and its fitted attributes, written as values.py describes.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from sklearn.utils.validation import check_is_fitted

from topiclab.catalogue import MODELS
from topiclab.core.base import Model
from topiclab.core.files import replacing
from topiclab.core.topic_model import TopicModel
from topiclab.core.topics import Topics
from topiclab.storage.format1 import upgraded
from topiclab.storage.values import decode, encode
from topiclab.text.readers.limits import check_unpacked
from topiclab.text.tokenizer import AbsentTokenizer, Tokenizer

FORMAT = 2
MOST_BYTES = 16 * 10**9
DAMAGE = BadZipFile, ZlibError, OSError, EOFError, KeyError, TypeError, ValueError, RuntimeError


def save(model: Model | Topics, path: str | Path) -> None:
    """Write a fitted model or a `Topics`, replacing any file at `path`.

    The file holds its words, counting rules, names, merges and drops, and none of its texts.

    >>> import topiclab as tl
    >>> model = tl.Unigram().fit(tl.datasets.toy()).name_topics({0: "all"})
    >>> tl.save(model, "model.npz")
    >>> tl.load("model.npz").names_
    {0: 'all'}
    """
    arrays: dict[str, Any] = {}
    manifest = {"format": FORMAT} | {
        key: encode(value, arrays) for key, value in _contents(model).items()
    }
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    with replacing(Path(path).expanduser()) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def load(path: str | Path, *, tokenizer: Tokenizer | None = None) -> Any:
    """Read what `save` wrote, in this release or an earlier one.

    A model whose text was cut by your own `tokenizer` needs it again before it takes raw text.

    >>> import topiclab as tl
    >>> corpus = tl.Corpus.from_texts(["C++ and C#", "C# or Go"], tokenizer=str.split)
    >>> tl.save(tl.Unigram().fit(corpus), "model.npz")
    >>> tl.load("model.npz", tokenizer=str.split).transform(["Go and C++"])
    array([[1.]])
    """
    path = Path(path).expanduser()
    with path.open("rb") as file:
        try:
            check_unpacked(file, MOST_BYTES)
            file.seek(0)
            arrays = np.load(file, allow_pickle=False)
            manifest = json.loads(arrays["manifest"].tobytes())
            model = _rebuilt(manifest, arrays) if manifest["format"] <= FORMAT else None
        except DAMAGE as error:
            raise ValueError(f"{path} is damaged, or is not a topiclab model: {error}") from error
    if model is None:
        raise ValueError(
            f"{path} is in format {manifest['format']}, from a newer topiclab. This one reads "
            f"formats up to {FORMAT}: upgrade it."
        )
    return model if tokenizer is None else _with_tokenizer(model, tokenizer)


def _contents(model: Model | Topics) -> dict[str, Any]:
    if isinstance(model, Topics):
        return {"class": "Topics", "topics": model}
    names = {kind: name for name, kind in MODELS.items()}
    if type(model) not in names:
        raise TypeError(f"Only topiclab's own models can be saved, not {type(model).__name__}.")
    check_is_fitted(model, "n_features_in_")
    fitted = {name: value for name, value in vars(model).items() if name.endswith("_")}
    return {"class": names[type(model)], "settings": model.get_params(), "fitted": fitted}


def _rebuilt(manifest: dict[str, Any], arrays: Any) -> Model | Topics:
    if manifest["class"] == "Topics":
        return decode(manifest["topics"], arrays)
    model: Any = MODELS[manifest["class"]](**decode(manifest["settings"], arrays))
    fitted = decode(manifest["fitted"], arrays)
    vars(model).update(upgraded(model, fitted) if manifest["format"] == 1 else fitted)
    return model


def _with_tokenizer(model: Model | Topics, tokenizer: Tokenizer) -> Model | Topics:
    if model.lexicon_ is None or not isinstance(model.lexicon_.tokenizer, AbsentTokenizer):
        raise ValueError("This model records no tokenizer of yours, so load it without one.")
    lexicon = replace(model.lexicon_, tokenizer=tokenizer)
    if isinstance(model, Topics):
        return model.replace(lexicon_=lexicon)
    if isinstance(model, TopicModel):
        model.topics_ = model.topics_.replace(lexicon_=lexicon)
    else:
        model.lexicon_ = lexicon
    return model
