"""Get the text out of one text, PDF or Word file."""

import re
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from typing import Any

from topiclab.text.readers.decoding import encoding_of
from topiclab.text.readers.folders import Entry
from topiclab.text.readers.limits import MOST_PER_DOCUMENT, check_size, check_unpacked

_PLAIN = re.compile(r"|\.(txt|text|md|markdown|rst|\d+)")


def text_of(entry: Entry, encoding: str | None) -> str:
    """Return a file's text, or raise a ValueError that says why it has none."""
    suffix = entry.name.suffix.lower()
    if suffix not in (".pdf", ".docx") and not _PLAIN.fullmatch(suffix):
        raise ValueError(f"only text, PDF and .docx files are read as documents, not {suffix}")
    check_size(entry.size, MOST_PER_DOCUMENT, "it is")
    try:
        data = entry.read()
        if suffix in (".pdf", ".docx"):
            return _pdf(data) if suffix == ".pdf" else _word(data)
        text = data.decode(encoding or encoding_of(data))
    except Exception as error:  # each library has errors of its own for a damaged file
        reason = str(error) if type(error) is ValueError else f"it is damaged or locked ({error})"
        raise ValueError(reason) from error
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _pdf(data: bytes) -> str:
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(data)) as pdf:
        text = "\n".join(page.get_textpage().get_text_bounded() for page in pdf)
    if not text.strip():
        raise ValueError("it has no text layer. If it is a scan, run OCR on it first")
    return re.sub("[\x02\ufffe\r]", "", text)  # the first two mark a word that a line's end broke


def _word(data: bytes) -> str:
    from docx import Document

    check_unpacked(BytesIO(data), MOST_PER_DOCUMENT)
    return "\n\n".join(_paragraphs(Document(BytesIO(data)).element.body))


def _paragraphs(body: Any) -> Iterator[str]:
    """Include tables and tracked insertions, which `Document.paragraphs` leaves out."""
    for paragraph in body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
        runs = paragraph.xpath(".//w:r[not(ancestor::w:moveFrom or ancestor::w:txbxContent)]")
        yield "".join(run.text for run in runs)
