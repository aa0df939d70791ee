"""`tl.CorpusStream`: a corpus on disk, read a batch at a time (lecture 17)."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from topiclab.core.validation import check_integer
from topiclab.text.corpus import Corpus
from topiclab.text.counting import choose_words
from topiclab.text.lexicon import Lexicon
from topiclab.text.readers.read import warn_of_skipped
from topiclab.text.readers.sources import Source
from topiclab.text.tokenizer import Tokenizer, tokenize

MOST_CANDIDATES = 1_000_000  # distinct words held at once; past it the rarer half is forgotten


class CorpusStream:
    """Reads a path once to choose the words. Each loop over it then yields Corpus batches.

    It takes the paths and options of `read_corpus`, with no limit on size, except for counted
    formats, `where`, stems, phrases and passages. Metadata stays as it is written in the file.

    >>> import pandas as pd
    >>> import topiclab as tl
    >>> pd.DataFrame({"text": ["ship sea", "tax loan", "sea tax"]}).to_csv("all.csv", index=False)
    >>> [batch.shape for batch in tl.CorpusStream("all.csv", batch_size=2)]
    [(2, 4), (1, 4)]

    Args:
        batch_size: The documents in a batch.
        max_words: Keep at most this many words: those that are in the most documents.

    Attributes:
        vocabulary: The words, which are the same in every batch.
        n_documents: How many documents there are.
        skipped: The files that could not be used, each with the reason.
    """

    def __init__(
        self,
        path: str | Path,
        text_column: str | None = None,
        *,
        batch_size: int = 10_000,
        max_words: int = 50_000,
        sheet: str | None = None,
        encoding: str | None = None,
        unit: str | None = None,
        language: str | None = None,
        stop_words: str | Collection[str] | None = "auto",
        extra_stop_words: Collection[str] = (),
        min_df: int | None = None,
        max_df: float = 1.0,
        tokenizer: Tokenizer = tokenize,
        clean: bool = True,
    ) -> None:
        check_integer("batch_size", batch_size)
        check_integer("max_words", max_words)
        self._source = Source(Path(path).expanduser(), text_column, sheet, encoding, unit)
        self.batch_size, self.n_documents, self.skipped = batch_size, 0, self._source.skipped
        tally: Counter[str] = Counter()
        lexicon = Lexicon(tokenizer, clean=clean)
        for texts, _ in self._source.batches(batch_size):
            mended = lexicon.mended(texts)
            if not self.n_documents:
                X, words = lexicon.count_tokens(mended)
                lexicon = lexicon.suited_to(X, words, language, stop_words, extra_stop_words)
            X, words = lexicon.count(mended)
            tally.update(dict(zip(words, np.bincount(X.indices).tolist(), strict=True)))
            if len(tally) > MOST_CANDIDATES:
                tally = Counter(dict(tally.most_common(MOST_CANDIDATES // 2)))
            self.n_documents += len(texts)

        words, df = np.array(list(tally), dtype=object), np.array(list(tally.values()))
        keep, min_df = choose_words(df, self.n_documents, words, lexicon.stop_words, min_df, max_df)
        lexicon = replace(lexicon, min_df=min_df, max_df=max_df)
        self.vocabulary = words[keep[np.sort(np.argsort(-df[keep], kind="stable")[:max_words])]]
        self._blank = Corpus(np.zeros((1, len(self.vocabulary))), self.vocabulary, lexicon=lexicon)
        warn_of_skipped(self.skipped)

    def __iter__(self) -> Iterator[Corpus]:
        for texts, metadata in self._source.batches(self.batch_size):
            yield self._blank.encode(texts, metadata)
