"""Read a corpus that is already counted, in LDA-C or UCI format, with its list of words."""

import gzip
import re
from pathlib import Path

from topiclab.text.corpus import Corpus
from topiclab.text.count_formats import parse_ldac, parse_uci
from topiclab.text.readers.decoding import lines_of
from topiclab.text.readers.limits import MOST_IN_MEMORY, check_size


def is_counted(path: Path) -> bool:
    return path.suffix.lower() in (".ldac", ".lda-c", ".dat") or path.name.lower().startswith(
        "docword."
    )


def read_counted(path: Path, vocabulary: Path | None, encoding: str | None) -> Corpus:
    uci = path.name.lower().startswith("docword.")
    own = re.sub(r"(?i)^docword|\.gz$", "", path.name)
    names = [f"vocab{own}"] if uci else [f"{path.stem}.vocab", f"{path.name}.vocab", "vocab.txt"]
    vocabulary = vocabulary or next((p for p in map(path.with_name, names) if p.exists()), None)
    if vocabulary is None:
        raise ValueError(f"its list of words is missing. Put {' or '.join(names)} beside it")
    words = [line.strip() for line in lines_of(vocabulary, encoding) if line.strip()]

    if path.suffix.lower() == ".gz":
        with gzip.open(path) as file:
            data = file.read(MOST_IN_MEMORY + 1)
        check_size(len(data), MOST_IN_MEMORY, "it unpacks to at least")
        lines = data.decode("ascii").splitlines()
    else:
        lines = list(lines_of(path, encoding))
    return Corpus(parse_uci(lines) if uci else parse_ldac(lines, len(words)), words)
