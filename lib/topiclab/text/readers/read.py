"""`tl.read_corpus`: from a path to a Corpus."""

import warnings
from pathlib import Path
from typing import Any

from topiclab.text.corpus import Corpus
from topiclab.text.readers.columns import typed
from topiclab.text.readers.counted import is_counted, read_counted
from topiclab.text.readers.limits import MOST_IN_MEMORY
from topiclab.text.readers.sources import Source


def read_corpus(
    path: str | Path,
    text_column: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    day_first: bool | None = None,
    vocabulary: str | Path | None = None,
    **options: Any,
) -> Corpus:
    """Read up to 2 GB of documents. Further options go to `Corpus.from_texts`.

    In a folder or zip, a document is a text, PDF or .docx file, and its subfolder is its `label`.
    In a .txt file it is a line. In a CSV, TSV, Excel, JSON Lines or Parquet file it is a row, and
    the other columns are its metadata. LDA-C (.ldac, .dat) and UCI (docword) files hold counts.

    >>> import pandas as pd
    >>> import topiclab as tl
    >>> table = pd.DataFrame({"review": ["Slow waiter", "Fine soup"], "stars": [1, 5]})
    >>> table.to_csv("reviews.csv", index=False)
    >>> tl.read_corpus("reviews.csv")
    Corpus(2 documents, 4 words, 4 tokens)

    Args:
        text_column, sheet: Needed only when a table leaves them unclear.
        encoding: Needed only if it is guessed wrongly.
        day_first: Whether 01/02/2024 is in February. Needed only if no date settles it.
        vocabulary: The file of words for LDA-C or UCI, if it is not beside the counts.
    """
    source = Source(Path(path).expanduser(), text_column, sheet, encoding, MOST_IN_MEMORY)
    return _read(source, day_first, vocabulary, options)


def read_uncounted(
    path: Path,
    text_column: str | None = None,
    *,
    usual_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    day_first: bool | None = None,
) -> Corpus:
    """Read as `read_corpus` does, but leave texts for a fitted model to count."""
    source = Source(path, text_column, sheet, encoding, MOST_IN_MEMORY, usual_column=usual_column)
    return _read(source, day_first, None, None)


def _read(
    source: Source,
    day_first: bool | None,
    vocabulary: str | Path | None,
    counting: dict[str, Any] | None,
) -> Corpus:
    if is_counted(source.path) and not source.path.is_dir():
        with source.explained():
            if used := [name for name, value in (counting or {}).items() if value]:
                raise ValueError(f"it holds counts and no text, so {used[0]} cannot apply")
            words = Path(vocabulary) if vocabulary else None
            return read_counted(source.path, words, source.encoding)

    ((texts, metadata),) = source.batches(None)
    for name in metadata if source.is_table else []:
        metadata[name] = typed(metadata[name], day_first)
    if counting is None:
        corpus = Corpus.uncounted(texts, metadata)
    else:
        corpus = Corpus.from_texts(texts, metadata, **counting)
    corpus.skipped = source.skipped
    corpus.reading = {
        "text_column": source.column if source.is_table else None,
        "sheet": source.sheet,
        "encoding": source.encoding,
        "day_first": day_first,
    }
    warn_of_skipped(source.skipped, stacklevel=4)
    return corpus


def warn_of_skipped(skipped: dict[str, str], stacklevel: int = 3) -> None:
    if skipped:
        lines = [f"  {name}: {reason}" for name, reason in skipped.items()]
        lines[20:] = [f"  and {len(lines) - 20} more"] if len(lines) > 20 else []
        warnings.warn(
            "\n".join([f"Skipped {len(skipped)} of the files:", *lines]), stacklevel=stacklevel
        )
