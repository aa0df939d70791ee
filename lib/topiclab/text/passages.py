"""Cut long documents into passages, each of which is about fewer things."""

import numpy as np
import regex

from topiclab.core.arrays import Vector
from topiclab.core.validation import check_integer
from topiclab.text.cleaning import hide_non_words

_SENTENCE_END = regex.compile(r"(?<=[.!?।]\s|[。！？]|\n\n)")
_FORTY_WORDS = regex.compile(r"(?:\S++\s*+){1,40}|\s+")  # for text with no punctuation
_IDEOGRAPHS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{2}")


def cut_into_passages(
    texts: list[str], words: int | None, clean: bool = False
) -> tuple[list[str], Vector]:
    """Return the passages, and the text that each came from. With `clean`, no tag is cut in two."""
    if words is None:
        return texts, np.arange(len(texts))
    check_integer("passage_words", words)
    parts = [_cut(text, words, clean) for text in texts]
    source = np.repeat(np.arange(len(texts)), [len(part) for part in parts])
    return [passage for part in parts for passage in part], source


def _cut(text: str, words: int, clean: bool) -> list[str]:
    length = _length(text) if len(text) > 2 * words else 0
    if length <= 2 * words:
        return [text]
    text = text.rstrip()
    sentences = _SENTENCE_END.split(hide_non_words(text, "_") if clean else text)
    pieces = [piece for sentence in sentences for piece in _FORTY_WORDS.findall(sentence)]
    ends = np.cumsum([_length(piece) for piece in pieces])
    n_passages = max(1, round(ends[-1] / words))
    lasts = np.unique(ends.searchsorted(np.linspace(0, ends[-1], n_passages + 1)[1:]))
    cuts = np.cumsum([len(piece) for piece in pieces])[lasts]
    return [text[a:b] for a, b in zip([0, *cuts[:-1]], cuts, strict=True)]


def _length(text: str) -> int:
    return len(text.split()) + (0 if text.isascii() else len(_IDEOGRAPHS.findall(text)))
