"""The corpora of the classic papers. They may not be redistributed, so they are downloaded."""

import re
from typing import Any, NamedTuple

import numpy as np

from topiclab.core.arrays import Matrix
from topiclab.datasets.archives import Archive, read_archive
from topiclab.text.corpus import Corpus
from topiclab.text.count_formats import parse_ldac

_BLEI = "https://raw.githubusercontent.com/blei-lab/lda-c/0c46575e89092683010db077f713f8aa3b3594a2"
_GLASGOW = "http://ir.dcs.gla.ac.uk/resources/test_collections"

AP = Archive(
    f"{_BLEI}/example/ap.tgz",
    {
        "ap.dat": "c9b946b6cdb2c6e876198ae227afb573df023db84fb53a9d2b31c0d59224fea1",
        "vocab.txt": "fbf0d0f836cb2b0360bd3cae0f71c2f34b140b1dd8dd0d0bdb618a64704337f6",
    },
)
MED = Archive(
    f"{_GLASGOW}/medl/med.tar.gz",
    {
        "MED.ALL": "fdcd99cf7fc6c45707c9b5bef7daac739f06c4063ebcad9b5cccf2f939fa4236",
        "MED.QRY": "41fbc9d7a0ac8620d53e09b3429d2695cecc63d4bf7e15e55bbcee0785a1798c",
        "MED.REL": "aef5ac922c08d5711ffd525985e03cda4272694e35f646deab90177f329ff575",
    },
)
CRANFIELD = Archive(
    f"{_GLASGOW}/cran/cran.tar.gz",
    {
        "cran.all.1400": "b234544b6ceccd131520df4a3cb6d42aee6576eb577933d047e722bbfe7b0b09",
        "cran.qry": "99578ceb88941ef89c14faf7c63c23776a376d8fba319b990f01d0c601d8b03f",
        "cranqrel": "92e54b58dac0b980152178f350d892fae66c8a239b8a11715b835fb8d2f6bc0e",
    },
)


class Collection(NamedTuple):
    """Documents, queries in the same columns, and a queries x documents mask of relevance.

    >>> import topiclab as tl
    >>> documents, queries, relevant = tl.datasets.med()
    >>> relevant.shape == (len(queries), len(documents))
    True
    """

    documents: Corpus
    queries: Corpus
    relevant: Matrix


def associated_press() -> Corpus:
    """Return 2,246 Associated Press articles, as counted by Blei, Ng and Jordan.

    >>> import topiclab as tl
    >>> tl.datasets.associated_press()
    Corpus(2,246 documents, 10,473 words, 435,838 tokens)
    """
    files = read_archive(AP)
    words = files["vocab.txt"].split()
    return Corpus(parse_ldac(files["ap.dat"].splitlines(), len(words)), words)


def med(**options: Any) -> Collection:
    """Return MED: 1,033 medical abstracts and 30 queries, from the Glasgow IR group.

    Options go to `Corpus.from_texts`. By default a word must occur in two documents.

    >>> import topiclab as tl
    >>> tl.datasets.med().relevant.shape
    (30, 1033)
    """
    files = read_archive(MED)
    pairs = np.loadtxt(files["MED.REL"].splitlines(), dtype=int)[:, [0, 2]]
    return _collection(files["MED.ALL"], files["MED.QRY"], pairs, options)


def cranfield(**options: Any) -> Collection:
    """Return Cranfield: 1,400 abstracts on aeronautics and 225 queries, from the Glasgow IR group.

    Grades 1 to 4 count as relevant, and grade -1 does not. Options are as for `med`.

    >>> import topiclab as tl
    >>> tl.datasets.cranfield().relevant.shape
    (225, 1400)
    """
    files = read_archive(CRANFIELD)
    graded = np.loadtxt(files["cranqrel"].splitlines(), dtype=int)
    pairs = graded[graded[:, 2] > 0, :2]
    return _collection(files["cran.all.1400"], files["cran.qry"], pairs, options)


def _collection(documents: str, queries: str, pairs: Matrix, options: dict[str, Any]) -> Collection:
    corpus = Corpus.from_texts(_abstracts(documents), **{"min_df": 2, "clean": False, **options})
    encoded = corpus.encode(_abstracts(queries))
    relevant = np.zeros((len(encoded), len(corpus)), dtype=bool)
    relevant[tuple((pairs - 1).T)] = True  # by position from 1: Cranfield's query ids have gaps
    return Collection(corpus, encoded, relevant)


def _abstracts(smart: str) -> list[str]:
    """Return the text after the .W line of each record. Cranfield's repeats the title."""
    records = re.split(r"(?m)^\.I .*$", smart)[1:]
    return [
        re.sub(r"(?m)^\.[ABW]\b", "", record.partition("\n.W")[2]).strip() for record in records
    ]
