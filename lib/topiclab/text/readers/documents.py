"""Get the text out of one text, HTML, PDF or Word file."""

from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO
from pathlib import PurePath
from typing import Any

import regex

from topiclab.text.readers.decoding import UNPACKERS, decoded, suffix_of
from topiclab.text.readers.folders import Entry
from topiclab.text.readers.limits import MOST_PER_DOCUMENT, check_size, check_unpacked

PLAIN = {"", ".txt", ".text", ".md", ".markdown", ".rst"}
HTML = {".html", ".htm", ".xhtml"}
FORMATTED = {".pdf", ".docx", *HTML}
_HYPHEN_MARK = regex.compile(r"[\x02\ufffe]\n?")  # PDFium's, for some hyphens that end a line
_BROKEN_WORD = regex.compile(r"(?<=\p{L})[-\u2010\xad] *\n(?=\p{Ll})")
_INLINE = ["a", "abbr", "b", "cite", "code", "em", "font", "i", "mark", "q", "s", "small", "span"]
_INLINE += ["strong", "sub", "sup", "u", "wbr"]
_NOT_CONTENT = "//script | //style | //template | //noscript | //nav | //head"
_WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}


def is_document(name: PurePath) -> bool:
    """Whether a file's name is that of something that `text_of` reads."""
    suffix = suffix_of(name)
    return suffix in PLAIN | FORMATTED or suffix[1:].isdigit() or " " in suffix  # Dr. Smith


def text_of(entry: Entry, encoding: str | None, doubt: Callable[[str], None]) -> str:
    """Return a file's text, or raise a ValueError that says why it has none."""
    suffix = suffix_of(entry.name)
    if not is_document(entry.name):
        raise ValueError(f"only text, HTML, PDF and .docx files are documents, not {suffix}")
    check_size(entry.size, MOST_PER_DOCUMENT, "it is")
    try:
        data = _unpacked(entry)
        if suffix in (".pdf", ".docx"):
            return _pdf(data) if suffix == ".pdf" else _word(data)
        text = "".join(decoded(BytesIO(data), encoding, doubt))
        return _html(text) if suffix in HTML else text
    except Exception as error:  # each library has errors of its own for a damaged file
        reason = str(error) if type(error) is ValueError else f"it is damaged or locked ({error})"
        raise ValueError(reason) from error


def _unpacked(entry: Entry) -> bytes:
    data = entry.read()
    if unpack := UNPACKERS.get(entry.name.suffix.lower()):
        data = unpack(BytesIO(data)).read(MOST_PER_DOCUMENT + 1)
        check_size(len(data), MOST_PER_DOCUMENT, "it unpacks to at least")
    return data


def _html(page: str) -> str:
    from lxml import etree

    root = etree.HTML(page.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return ""
    for element in root.xpath(_NOT_CONTENT):
        element.clear(keep_tail=True)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction, *_INLINE)
    return "\n\n".join(" ".join(words) for text in root.itertext() if (words := text.split()))


def _pdf(data: bytes) -> str:
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(data)) as pdf:
        text = "\n".join(page.get_textpage().get_text_bounded() for page in pdf)
    if not text.strip():
        raise ValueError("it has no text layer. If it is a scan, run OCR on it first")
    return _BROKEN_WORD.sub("", _HYPHEN_MARK.sub("-\n", text.replace("\r", "")))


def _word(data: bytes) -> str:
    from docx import Document
    from docx.oxml import parse_xml

    check_unpacked(BytesIO(data), MOST_PER_DOCUMENT)
    document = Document(BytesIO(data))
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    parts = [document.element.body, *notes]
    return "\n\n".join(text for part in parts for text in _paragraphs(part)).strip("\n")


def _paragraphs(part: Any) -> Iterator[str]:
    """Include tables and tracked insertions, which `Document.paragraphs` leaves out."""
    for page_break in part.iterfind(".//w:br", _WORD):
        page_break.attrib.clear()  # as a line break it parts two words; otherwise it has no text
    for paragraph in part.iterfind(".//w:p", _WORD):
        if not paragraph.xpath("ancestor::w:txbxContent"):
            runs = paragraph.xpath(".//w:r[not(ancestor::w:moveFrom or ancestor::w:txbxContent)]")
            yield "".join(run.text for run in runs)
