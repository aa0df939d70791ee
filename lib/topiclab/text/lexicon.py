"""How tokens become the words of a corpus: its language, stop words, stems and phrases."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import pairwise
from math import log
from typing import Any, Self

import numpy as np
import pandas as pd
import regex
import snowballstemmer

from topiclab.core.arrays import Counts, Vector, one_hot
from topiclab.core.documents import Passages
from topiclab.core.validation import align_columns, check_choice
from topiclab.text.cleaning import hide_non_words, mend
from topiclab.text.counting import as_texts, count_words
from topiclab.text.passages import cut_into_passages
from topiclab.text.stop_words import ENGLISH, guess_language, stop_lists
from topiclab.text.tokenizer import AbsentTokenizer, Span, Tokenizer, name_of, token_spans, tokenize

# French and Italian join articles to the next word: l'eau, dell'arte.
_ELISIONS = {
    "french": regex.compile(r"^(?:[cdjlmnst]|\w*qu)'"),
    "italian": regex.compile(r"^(?:[cdlmstv]|\w*ll|un|quest)'"),
}
_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")
FEWEST_USES, LEAST_NPMI = 10, 0.5  # of a pair, to be a phrase


@dataclass(frozen=True)
class Lexicon:
    """The rules that a corpus was counted by, so that new texts can be counted alike.

    `stems` gives the readable word for each stem, and is None if words are not stemmed.
    `passage_words` is the length that long texts were cut to, if they were. With `clean`, texts
    are mended, and their links and markup are not counted (cleaning.py).
    """

    tokenizer: Tokenizer = tokenize
    language: str | None = None
    stop_words: frozenset[str] = field(default=frozenset(), repr=False)
    stems: Mapping[str, str] | None = field(default=None, repr=False)
    phrases: frozenset[str] = field(default=frozenset(), repr=False)
    passage_words: int | None = None
    clean: bool = False
    # How the vocabulary was pruned. These are a record, and play no part in counting new text.
    min_df: int = field(default=1, compare=False)
    max_df: float = field(default=1.0, compare=False)

    def suited_to(
        self,
        X: Counts,
        words: Vector,
        language: str | None,
        stop_words: str | Collection[str] | None,
        extra: Collection[str],
    ) -> Self:
        """Settle the language and the stop words, given the counts of the plain tokens."""
        if isinstance(stop_words, str) and stop_words != "auto":
            check_choice("stop_words", stop_words, ["auto", *stop_lists()])
            language, stop_words = language or stop_words, stop_lists()[stop_words]
        if language is None:
            language = guess_language(list(words[np.argsort(-X.sum(axis=0), kind="stable")[:50]]))
        else:
            check_choice(
                "language", language, sorted({*stop_lists(), *snowballstemmer.algorithms()})
            )
        if isinstance(stop_words, str):
            stop_words = stop_lists().get(language, frozenset()) if language else ENGLISH
            if language not in (None, "english"):  # initials and abbreviations
                stop_words |= {word for word in words if len(word) == 1 and word.islower()}
        if isinstance(extra, str):
            raise TypeError("extra_stop_words must be a list of words, not one string.")
        # "Congress" and "don’t" must match the tokens that the texts are cut into.
        listed = [*(() if stop_words is None else stop_words), *extra]
        lexicon = replace(self, language=language)
        spelled = [" ".join(tokens) for tokens in map(lexicon.tokens, listed) if tokens]
        return replace(lexicon, stop_words=frozenset([*listed, *spelled]))

    def with_stems(self, X: Counts, words: Vector, dropped: Collection[str]) -> Self:
        """Learn the commonest form of each stem. All the forms of a `dropped` word go with it."""
        language = self.language or "unknown"
        if language not in snowballstemmer.algorithms():
            raise ValueError(f"No stemmer is known for this language ({language}). Pass language=.")
        X, words = self.merge(X, words)
        by_count = words[np.argsort(X.sum(axis=0), kind="stable")]  # the commonest is written last
        forms = [word for word in by_count if word not in self.stop_words]
        forms += [tokens[0] for tokens in map(self.tokens, dropped) if len(tokens) == 1]
        return replace(self, stems={_stem(language, word): word for word in forms})

    def with_phrases(self, texts: Iterable[str]) -> Self:
        """Learn the pairs of neighbouring words that occur together far more than by chance."""
        singles: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for text in texts:
            spans = [span for span in self.spans(text) if span[0] not in self.stop_words]
            singles.update(word for word, _, _ in spans)
            pairs.update((a[0], b[0]) for a, b in pairwise(spans) if _adjoin(text, a, b))
        N = singles.total()
        found = (
            f"{a} {b}"
            for (a, b), n in pairs.items()
            if n >= FEWEST_USES
            and a != b
            and log(n * N / (singles[a] * singles[b])) > LEAST_NPMI * log(N / n)
        )
        return replace(self, phrases=frozenset(found))

    def narrowed_to(self, vocabulary: Vector) -> Self:
        """Forget the stems that lead to no word, so that a saved model shows no rare name."""
        if self.stems is None:
            return self
        needed = {*vocabulary, *(word for phrase in self.phrases for word in phrase.split(" "))}
        return replace(self, stems={s: word for s, word in self.stems.items() if word in needed})

    def with_tokenizer_from(self, other: Lexicon | None) -> Self:
        """Take back a tokenizer that was left out in saving, if `other` has it."""
        if other is None or other.tokenizer is tokenize:
            return self
        was_saved = self.tokenizer == AbsentTokenizer(name_of(other.tokenizer))
        return replace(self, tokenizer=other.tokenizer) if was_saved else self

    def described(self) -> dict[str, Any]:
        """Return the rules under the names of `Corpus.from_texts`'s options."""
        return {
            "clean": self.clean,
            "tokenizer": name_of(self.tokenizer),
            "language": self.language,
            "stem": self.stems is not None,
            "phrases": bool(self.phrases),
            "passage_words": self.passage_words,
            "min_df": self.min_df,
            "max_df": self.max_df,
            "stop_words": sorted(self.stop_words),
        }

    def mended(self, texts: Iterable[str]) -> list[str]:
        """Return texts as a corpus keeps them. `spans` and `count` take them in this form."""
        return [mend(text) for text in as_texts(texts)] if self.clean else as_texts(texts)

    def countable(self, text: str) -> str:
        """Return what the tokenizer is given, in which each word has the place that it had."""
        text = hide_non_words(text) if self.clean else text
        return text.translate(_TURKISH_CAPITALS) if self.changes_case else text

    @property
    def changes_case(self) -> bool:
        """Whether the language has its own small letters: in Turkish, that of I is ı."""
        return self.language == "turkish" and self.tokenizer is tokenize

    def tokens(self, typed: str) -> list[str]:
        """Return the tokens of something that a user typed, such as a stop word."""
        return self.tokenizer(typed.translate(_TURKISH_CAPITALS) if self.changes_case else typed)

    def word_typed(self, typed: str) -> str:
        """Return the word or phrase that something a user typed is counted under."""
        return " ".join(map(self.word_for, self.tokens(typed))) or typed

    def word_for(self, token: str) -> str:
        """Return the word that a token is counted under."""
        if "'" in token and self.language in _ELISIONS:
            token = _ELISIONS[self.language].sub("", token)
        if self.stems is None or token in self.stop_words:
            return token
        return self.stems.get(_stem(self.language, token), token)

    def spans(self, text: str) -> list[Span]:
        """Return each word of a text, with where it starts and ends."""
        spans: list[Span] = []
        for token, start, end in token_spans(self.countable(text), self.tokenizer):
            span = self.word_for(token), start, end
            phrase = f"{spans[-1][0]} {span[0]}" if spans and self.phrases else ""
            if phrase in self.phrases and _adjoin(text, spans[-1], span):
                spans[-1] = phrase, spans[-1][1], end
            else:
                spans.append(span)
        return spans

    def count(self, texts: Iterable[str]) -> tuple[Counts, Vector]:
        """Return the documents x words counts, and the word of each column."""
        if self.phrases:
            return count_words(texts, lambda text: [word for word, _, _ in self.spans(text)])
        return self.merge(*self.count_tokens(texts))

    def count_tokens(self, texts: Iterable[str]) -> tuple[Counts, Vector]:
        """Return the counts before any tokens are merged into stems or phrases."""
        return count_words(map(self.countable, texts), self.tokenizer)

    def encode(self, texts: Iterable[str], vocabulary: Vector) -> Passages:
        """Count texts in the columns of `vocabulary`, cutting long ones as the corpus's were."""
        texts = self.mended(texts)
        passages, source = cut_into_passages(texts, self.passage_words, self.clean)
        counts = align_columns(*self.count(passages), vocabulary)
        return Passages(counts, source if len(passages) > len(texts) else None)

    def merge(self, X: Counts, tokens: Vector) -> tuple[Counts, Vector]:
        """Add up the columns of the tokens that are counted under one word."""
        if self.stems is None and self.language not in _ELISIONS:
            return X, tokens
        columns, words = pd.factorize(np.array([self.word_for(t) for t in tokens], dtype=object))
        return X @ one_hot(columns, len(words)).astype(X.dtype), words


def _adjoin(text: str, first: Span, second: Span) -> bool:
    return text[first[2] : second[1]] in (" ", "-", "\n", "\r\n", "\xa0")


@lru_cache(maxsize=500_000)
def _stem(language: str, word: str) -> str:
    return _stemmer(language).stemWord(word)


@cache
def _stemmer(language: str) -> Any:
    return snowballstemmer.stemmer(language)
