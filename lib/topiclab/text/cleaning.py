"""Mend text that was decoded wrongly, and hide the parts of it that are not words."""

import re

from ftfy import fix_encoding
from ftfy.fixes import unescape_html

# A character that was decoded twice becomes two or more, the first of which is never ASCII.
_MAY_BE_GARBLED = re.compile(r"[^\0-\x7f]{2}|[ÂÃâ]").search
_ATTRIBUTE = r"""\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?+"""
_MARKUP = re.compile(
    r"<(script|style)\b(?:(?!</?\1).)*+</\1\s*>|<!--(?:(?!-->|<!--).)*+-->|<[!?][^<>]*+>"
    # A tag with more than a name must have a value too, or "x<y and z>3" would be one.
    rf"|</?[a-z][\w:-]*+(?:(?=[^<>]*=)(?:{_ATTRIBUTE})++)?\s*+/?>",
    re.IGNORECASE | re.DOTALL,
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # of a terminal
_REST_OF_LINK = r"[!#-(*-;=?-~]*+"  # printable ASCII, but for " ) < and >
_LINK = re.compile(
    rf"(?<![a-zA-Z0-9.-])(?:[\w-]++\.)++(?:[a-z]{{2}}|com|org|net|edu|gov|info)/{_REST_OF_LINK}"
    rf"|(?:(?i:https?|ftp):/|\bwww\.){_REST_OF_LINK}|\bhtt?p?s?:?(?=…)"
)
_ADDRESS = re.compile(  # e-mail, and a mention with its retweet mark
    r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++|(?:\b[RM]T:? *+|(?<!\w))@\w++", re.ASCII
)
_MAY_HOLD_LINK = re.compile(r"[:.](?:/|[a-z]{2,}/)|www\.|…").search


def mend(text: str) -> str:
    """Undo a second decoding (cafÃ© is café), and spell out HTML's entities (&amp; is &)."""
    if not text.isascii() and _MAY_BE_GARBLED(text):
        text = fix_encoding(text)
    while "&" in text and (spelled := unescape_html(text)) != text:
        text = spelled
    return text


def hide_non_words(text: str, filler: str = " ") -> str:
    """Overwrite tags, links, addresses, mentions and retweet marks. Each word keeps its place."""

    def cover(match: re.Match[str]) -> str:
        return filler * len(match.group())

    if "\x1b" in text:
        text = _COLOUR_CODE.sub(cover, text)
    if "<" in text:
        text = _MARKUP.sub(cover, text)
    if ("/" in text or "www." in text or "…" in text) and _MAY_HOLD_LINK(text):
        text = _LINK.sub(cover, text)
    if "@" in text:
        text = _ADDRESS.sub(cover, text)
    return filler * 2 + text[2:] if text.startswith(("RT ", "RT:")) else text
