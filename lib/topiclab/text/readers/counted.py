"""Read a corpus that is already counted, in LDA-C or UCI format, with its list of words."""

import re
from pathlib import Path

from topiclab.text.corpus import Corpus
from topiclab.text.count_formats import parse_ldac, parse_uci
from topiclab.text.readers.decoding import UNPACKERS, lines_of, suffix_of


def is_counted(path: Path) -> bool:
    is_named_so = suffix_of(path) in (".ldac", ".lda-c", ".dat") or _is_uci(path)
    return is_named_so and not path.is_dir()


def read_counted(path: Path, vocabulary: Path | None, encoding: str | None) -> Corpus:
    plain = path.with_suffix("") if path.suffix.lower() in UNPACKERS else path
    if _is_uci(path):
        names = [re.sub("(?i)^docword", "vocab", plain.name)]
    else:
        names = [f"{plain.stem}.vocab", f"{plain.name}.vocab", "vocab.txt"]
    vocabulary = vocabulary or next((p for p in map(path.with_name, names) if p.exists()), None)
    if vocabulary is None:
        raise ValueError(f"its list of words is missing. Put {' or '.join(names)} beside it")
    words = [line.strip() for line in lines_of(vocabulary, encoding) if line.strip()]
    lines = lines_of(path, encoding)
    return Corpus(parse_uci(lines) if _is_uci(path) else parse_ldac(lines, len(words)), words)


def _is_uci(path: Path) -> bool:
    return path.name.lower().startswith("docword.")
