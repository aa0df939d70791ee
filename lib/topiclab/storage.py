"""Save and load fitted models, with no pickle: loading a file never runs code.

A file is a NumPy .npz archive. Its `manifest` is UTF-8 JSON with the format's version, the
model's class, its settings and its fitted attributes. In the JSON, an object with a single key
stands for what JSON lacks: {"array": name}, {"words": [...]}, {"sparse": [...]}, {"pairs": [...]}.
"""

import json
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

import topiclab
from topiclab.core.base import Model
from topiclab.core.files import replacing
from topiclab.text.readers.limits import check_unpacked

FORMAT = 1
MOST_BYTES = 16 * 10**9


def save(model: Model, path: str | Path) -> None:
    """Write a fitted model, with its words and its topics' names, replacing any file at `path`."""
    if _model_class(type(model).__name__) is not type(model):
        raise TypeError(f"Only topiclab's own models can be saved, not {type(model).__name__}.")
    check_is_fitted(model, "vocabulary_")
    arrays: dict[str, Any] = {}
    fitted = {name: value for name, value in vars(model).items() if name.endswith("_")}
    manifest = {
        "format": FORMAT,
        "class": type(model).__name__,
        "settings": _encode(model.get_params(), arrays),
        "fitted": _encode(fitted, arrays),
    }
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    with replacing(Path(path).expanduser()) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def load(path: str | Path) -> Any:
    """Read a model that `save` wrote, in this release or an earlier one."""
    path = Path(path).expanduser()
    with path.open("rb") as file:
        try:
            check_unpacked(file, MOST_BYTES)
            file.seek(0)
            arrays = np.load(file, allow_pickle=False)
            manifest = json.loads(arrays["manifest"].tobytes())
            if manifest["format"] <= FORMAT:
                model = _model_class(manifest["class"])(**_decode(manifest["settings"], arrays))
                vars(model).update(_decode(manifest["fitted"], arrays))
                return model
        except (
            BadZipFile,
            ZlibError,
            OSError,
            EOFError,
            KeyError,
            TypeError,
            ValueError,
            RuntimeError,
        ) as error:
            raise ValueError(f"{path} is damaged, or is not a topiclab model: {error}") from error
    raise ValueError(
        f"{path} is in format {manifest['format']}, from a newer topiclab. This one reads "
        f"formats up to {FORMAT}: upgrade it."
    )


def _model_class(name: str) -> Any:
    found = getattr(topiclab, name, None)
    return found if isinstance(found, type) and issubclass(found, Model) else None


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if sparse.issparse(value):
        return {"sparse": _encode([value.data, value.indices, value.indptr, value.shape], arrays)}
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return {"words": _encode(value.tolist(), arrays)}
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, dict):
        return {"pairs": _encode(list(value.items()), arrays)}
    if isinstance(value, list | tuple | set):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return None  # it has moved on since the fit, so it could not repeat it anyway
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, arrays: Any) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"words": words}:
            return np.array(words, dtype=object)
        case {"sparse": [*parts, shape]}:
            matrix = sparse.csr_array(tuple(_decode(parts, arrays)), shape=tuple(shape))
            matrix.check_format()
            return matrix
        case {"pairs": pairs}:
            return dict(_decode(pairs, arrays))
        case list():
            return [_decode(item, arrays) for item in value]
    return value
