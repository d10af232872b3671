"""Titles, descriptions, lists and links."""

import html
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote, urljoin

SEVERAL = "\x1f"
"""Joins the values of a field that came from several columns or from a JSON list."""

MAX_LINE = 500
MAX_DESCRIPTION = 5000
ENTITY = re.compile(r"&#?\w+;")
MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|<!--|&#?\w+;")
INLINE_TAG = re.compile(r"</?(b|i|em|strong|span|br|sup|sub|font)(?:\s[^<>]*|/)?>")  # not "Size <S>"
INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\ufeff\ud800-\udfff]")
BLOCK_TAG = re.compile(r"<(?=/?(?:p|br|div|li|t[dhr]|h\d|d[dt]|section|blockquote)\b)", re.I)
LIST_MARK = re.compile(rf"(?<!\\),(?!\d{{3}}\b)|[;|、，；>›\n{SEVERAL}]")
QUOTED_LIST = re.compile(r"""\[(['"].*['"])?\]""", re.S)
NEXT_LINK = re.compile(rf"[\n|{SEVERAL}]|[,;\s](?=https?:|/)|[,;]\s")
RELATIVE_LINK = re.compile(r"(?!n/a$|#)(?:[^\s/:]+|[^\s/:]*/(?!/).*|[^/:]+\.\w{3,4})", re.I)
WEB_ADDRESS = re.compile(r"https?://[^\s/?#\\]+(?:[/?#][^\x00-\x1f]*)?", re.I)


def line(text: str, limit: int = MAX_LINE) -> str:
    """One line of text. Platforms escape their titles for HTML."""
    text = _unescaped(text)
    if "<" in text:
        text = INLINE_TAG.sub(lambda tag: " " if tag[1] == "br" else "", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if not text.isprintable() or "  " in text:
        text = " ".join(INVISIBLE.sub("", text).split())
    return text.strip()[:limit]


def prose(markup: str) -> str:
    """What a reader would see of a description, which may be HTML, even HTML escaped twice."""
    text = markup[: 20 * MAX_DESCRIPTION].replace(SEVERAL, " ")
    for _ in range(2):
        if ("<" in text or "&" in text) and MARKUP.search(text):
            text = _without_tags(text)
    return line(text, MAX_DESCRIPTION)


def _without_tags(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(BLOCK_TAG.sub(" <", markup))
    page.strip_tags(["script", "style", "template", "noscript"])
    return page.body.text() if page.body else ""


def names(text: str) -> tuple[str, ...]:
    """Splits a list of tags or categories. Each level of "Men > Tops" is a name of its own."""
    if not text:
        return ()
    return distinct(part.replace("\\,", ",") for part in LIST_MARK.split(_unescaped(_unquoted(text))))


def _unquoted(text: str) -> str:
    """Scripts write a list into one cell as ["a", "b"]."""
    return re.sub(r"""['"],\s*['"]""", SEVERAL, text[2:-2]) if QUOTED_LIST.fullmatch(text) else text


def _unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(line, values))))


def slug(title: str) -> str:
    """The part of an address that platforms make from a title."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", title.lower()))
    spaced = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in letters)
    return quote(unicodedata.normalize("NFC", "-".join(spaced.split())))


def first_link(text: str) -> str | None:
    """The first of a list of links. A link may itself hold commas."""
    if not text:
        return None
    return NEXT_LINK.split(_unquoted(text), maxsplit=1)[0].rstrip(",; ") or None


def web_address(link: str | None, base: str | None) -> str | None:
    """An absolute http(s) address, or None."""
    link = (link or "").strip()
    if link.startswith(("//", "www.")):
        link = "https://" + link.removeprefix("//")
    elif base and RELATIVE_LINK.fullmatch(link):
        link = urljoin(base.rstrip("/") + "/", link)
    return link.replace(" ", "%20") if WEB_ADDRESS.fullmatch(link) else None
