"""Cut long documents into passages, each of which is about fewer things."""

import numpy as np
import regex

from topiclab.core.arrays import Vector
from topiclab.core.validation import check_integer

_SENTENCE_END = regex.compile(r"(?<=[.!?।]\s|[。！？]|\n\n)")
_FORTY_WORDS = regex.compile(r"(?:\S++\s*+){1,40}|\s+")  # for text with no punctuation
_IDEOGRAPHS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{2}")


def cut_into_passages(texts: list[str], words: int | None) -> tuple[list[str], Vector]:
    """Return the passages, and the number of the text that each came from."""
    if words is None:
        return texts, np.arange(len(texts))
    check_integer("passage_words", words)
    parts = [_cut(text, words) for text in texts]
    source = np.repeat(np.arange(len(texts)), [len(part) for part in parts])
    return [passage for part in parts for passage in part], source


def _cut(text: str, words: int) -> list[str]:
    length = _length(text) if len(text) > 2 * words else 0
    if length <= 2 * words:
        return [text]
    pieces = [
        p for sentence in _SENTENCE_END.split(text.rstrip()) for p in _FORTY_WORDS.findall(sentence)
    ]
    ends = np.cumsum([_length(piece) for piece in pieces])
    cuts = np.unique(ends.searchsorted(np.linspace(0, ends[-1], round(length / words) + 1)[1:]) + 1)
    return ["".join(pieces[a:b]) for a, b in zip([0, *cuts[:-1]], cuts, strict=True)]


def _length(text: str) -> int:
    return len(text.split()) + (0 if text.isascii() else len(_IDEOGRAPHS.findall(text)))
