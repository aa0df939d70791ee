"""Write a model's values as JSON and arrays, and read them back.

In the JSON, an object with a single key stands for what JSON lacks:

    {"array": its name in the archive}    {"words": [...]}    {"sparse": [...]}
    {"pairs": [...]}    {"tuple": [...]}    {"set": [...]}    {"tokenizer": "built-in"}
    {"part": [a name in catalogue.PARTS, its fields]}         {"topics": its attributes}
"""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.catalogue import PARTS
from topiclab.core.topics import Topics
from topiclab.text.lexicon import Lexicon
from topiclab.text.tokenizer import AbsentTokenizer, name_of, tokenize

_PART_NAMES = {kind: name for name, kind in PARTS.items()}


def encode(value: Any, arrays: dict[str, Any]) -> Any:
    """Return a value as JSON can hold it, adding its arrays to `arrays`."""
    match value:
        case Topics():
            return {"topics": encode(vars(value), arrays)}
        case Lexicon():
            own = AbsentTokenizer(name_of(value.tokenizer))
            fields = vars(value) | {"tokenizer": tokenize if value.tokenizer is tokenize else own}
            return {"part": ["Lexicon", encode(fields, arrays)]}
        case _ if value is tokenize:
            return {"tokenizer": "built-in"}
        case _ if type(value) in _PART_NAMES:
            return {"part": [_PART_NAMES[type(value)], encode(vars(value), arrays)]}
        case _ if sparse.issparse(value):
            parts = [value.data, value.indices, value.indptr, list(value.shape)]
            return {"sparse": encode(parts, arrays)}
        case np.ndarray() if value.dtype != object:
            arrays[name := f"array{len(arrays)}"] = value
            return {"array": name}
        case np.ndarray():
            return {"words": encode(value.tolist(), arrays)}
        case Mapping():
            return {"pairs": [[encode(part, arrays) for part in pair] for pair in value.items()]}
        case Set():
            return {"set": encode(sorted(value), arrays)}
        case tuple():
            return {"tuple": encode(list(value), arrays)}
        case list() | range() | pd.Series() | pd.Index():
            return [encode(item, arrays) for item in value]
        case np.random.Generator() | np.random.RandomState():
            return None  # it has moved on since the fit, so it could not repeat it anyway
        case np.generic():
            return value.item()
    return value


def decode(value: Any, arrays: Any) -> Any:
    """Undo `encode`."""
    match value:
        case {"topics": attributes}:
            return Topics.__new__(Topics).replace(**decode(attributes, arrays))
        case {"part": [name, fields]}:
            return PARTS[name](**decode(fields, arrays))
        case {"tokenizer": "built-in"}:
            return tokenize
        case {"sparse": [*parts, shape]}:
            matrix = sparse.csr_array(tuple(decode(parts, arrays)), shape=tuple(shape))
            matrix.check_format()
            return matrix
        case {"array": name}:
            return arrays[name]
        case {"words": words}:
            return np.array(words, dtype=object)
        case {"pairs": pairs}:
            return dict(decode(pairs, arrays))
        case {"set": items}:
            return frozenset(decode(items, arrays))
        case {"tuple": items}:
            return tuple(decode(items, arrays))
        case list():
            return [decode(item, arrays) for item in value]
    return value
