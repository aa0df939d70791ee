"""Cut text in any script into lower-case words."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import regex

type Tokenizer = Callable[[str], list[str]]
type Span = tuple[str, int, int]  # a word, and where it starts and ends in a text

_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad\u200c\u200d]--{_IDEOGRAPH}]"
_WORD = regex.compile(rf"(?V1){_IDEOGRAPH}+|{_LETTER}+(?:['’]{_LETTER}+)*")
_STARTS_WITH_IDEOGRAPH = regex.compile(_IDEOGRAPH).match
_SPELLING = str.maketrans({"’": "'", "ʼ": "'", "\u00ad": None})  # the last is the soft hyphen
_LONGEST_IDEOGRAPHIC_WORD = 4


def tokenize(text: str) -> list[str]:
    """Return the words of a text, in order.

    A word starts with a letter and may hold digits, accents and inner apostrophes; a final 's
    is dropped. Chinese and Japanese that is written without spaces becomes overlapping pairs
    of characters.

    >>> tokenize("We've cut the Nation's debt by 12%.")
    ["we've", 'cut', 'the', 'nation', 'debt', 'by']
    """
    return [word for written in _WORD.findall(text) for word in _words_of(written)]


@dataclass(frozen=True)
class AbsentTokenizer:
    """Stands for a user's own tokenizer in a model that was loaded: code is never saved."""

    name: str

    def __call__(self, text: str) -> list[str]:
        raise ValueError(
            f"This model's text was counted with your own tokenizer, {self.name}, which a file "
            "cannot hold. To give it texts, load it with tl.load(path, tokenizer=...)."
        )


def name_of(tokenizer: Tokenizer) -> str:
    """Return what to call a tokenizer when asking for it."""
    if isinstance(tokenizer, AbsentTokenizer):
        return tokenizer.name
    return getattr(tokenizer, "__name__", type(tokenizer).__name__)


def token_spans(text: str, tokenizer: Tokenizer = tokenize) -> list[Span]:
    """Find each of a tokenizer's words in the text again, as far as that can be done."""
    if tokenizer is tokenize:
        return [span for match in _WORD.finditer(text) for span in _spans_of(match)]
    spans, done = [], 0
    for word in tokenizer(text):
        if match := regex.compile(regex.escape(word), regex.I).search(text, done):
            spans.append((word, match.start(), done := match.end()))
    return spans


def _spans_of(match: regex.Match) -> list[Span]:
    words, (start, end) = _words_of(match.group()), match.span()
    if len(words) == 1:
        return [(words[0], start, end)]
    return [(pair, start + i, start + i + 2) for i, pair in enumerate(words)]


def _words_of(written: str) -> list[str]:
    word = written.lower()
    if not word.isascii():
        word = unicodedata.normalize("NFKC", written).replace("İ", "i").lower().translate(_SPELLING)
        if len(word) > _LONGEST_IDEOGRAPHIC_WORD and _STARTS_WITH_IDEOGRAPH(word):
            return [word[i : i + 2] for i in range(len(word) - 1)]
    return [word.removesuffix("'s")] if word[:1].isalpha() else []
