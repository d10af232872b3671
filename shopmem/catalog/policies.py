"""Answers from the store's policies: a file or a folder of Markdown, text or HTML."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from shopmem.catalog.results import Passage
from shopmem.errors import ConfigError
from shopmem.text import is_unspaced, words
from shopmem.text.lexicon import UNSPACED_LINKS
from shopmem.text.terms import Analyzer, unify

SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm")
PASSAGE_CHARACTERS = 700
MOST_BYTES = 2_000_000
_HEADING = re.compile(r"#{1,6}\s*(.+?)[\s#]*|\*\*([^*]+?):?\*\*:?|(.+)\n[=-]{3,}")
_MARKUP = re.compile(r"\*\*|__|`|<!--.*?-->|!\[[^\]]*\]\([^)]*\)|^\s*(?:[-*_]\s*){3,}$", re.M | re.S)
_LINK = re.compile(r"\[([^\]]+)\]\(([^)\s]+)\)")
_BLOCKS = "p, div, li, tr, dd, br, section, article"


class Policies:
    def __init__(self, path: Path | None, language: str) -> None:
        self._analyzer = Analyzer(language)
        self.passages = tuple(passage for file in _files(path) for passage in _passages(file))
        self._headings = [Counter(self._terms(passage.heading)) for passage in self.passages]
        self._texts = [Counter(self._terms(passage.text)) for passage in self.passages]

    def search(self, text: str, limit: int = 2) -> tuple[Passage, ...]:
        """The passages that answer a question, best first. Empty when none is relevant."""
        scores = [0.0] * len(self.passages)
        for term in list(dict.fromkeys(self._terms(text[:400])))[:30]:
            strengths = [_strength(term, *each) for each in zip(self._headings, self._texts, strict=True)]
            holders = sum(map(bool, strengths))
            for at, strength in enumerate(strengths):
                scores[at] += strength * math.log(1 + len(scores) / max(holders, 1))
        best = sorted(range(len(scores)), key=lambda at: -scores[at])[:limit]
        return tuple(self.passages[at] for at in best if scores[at] > 0.6 * scores[best[0]])

    def _terms(self, text: str) -> Iterator[str]:
        analyzer = self._analyzer
        for word in words(text):
            if word not in analyzer.links and word not in UNSPACED_LINKS and len(word) > 1:
                yield unify(word) if is_unspaced(word) else analyzer.family(analyzer.stem(word))


def _strength(term: str, heading: Counter[str], text: Counter[str]) -> float:
    """A word counts for more in a heading, and for less as part of another: "Versand", "Versandkosten"."""

    def count(terms: Counter[str]) -> float:
        if term in terms:
            return terms[term]
        shortest = 2 if is_unspaced(term) else 5
        parts = (each for each in terms if min(len(each), len(term)) >= shortest)
        return 0.6 * any(term in each or each in term for each in parts)

    in_text = count(text)
    return 1.5 * min(count(heading), 1) + 2 * in_text / (in_text + 1)


def _files(path: Path | None) -> list[Path]:
    if path is None:
        return []
    if not path.exists():
        raise ConfigError(
            f"The policies {path} do not exist. Correct `policies` in the config, or remove it."
        )
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    files = [
        file for file in found if file.suffix.lower() in SUFFIXES and file.is_file() and file.name[0] != "."
    ]
    if not files:
        raise ConfigError(f"The policies {path} hold no .md, .txt or .html file. Save them as one of these.")
    return files


def _passages(file: Path) -> Iterator[Passage]:
    text = _read(file)
    if file.suffix.lower() in (".html", ".htm"):
        text = _from_html(text)
    text = re.sub(r"\A---\n.*?\n---\n", "", "\n".join(line.strip() for line in text.splitlines()), flags=re.S)
    text = re.sub(r"(?m)^(#.*|\*\*[^*\n]+\*\*:?|.+\n[=-]{3,})$", r"\n\1\n", text)
    heading, paragraphs = re.sub("[-_]+", " ", file.stem).capitalize(), list[str]()
    for block in filter(None, map(str.strip, re.split(r"\n{2,}", text))):
        marked = _HEADING.fullmatch(block)
        if paragraphs and (marked or sum(map(len, paragraphs)) + len(block) > PASSAGE_CHARACTERS):
            yield Passage(heading, "\n".join(paragraphs))
            paragraphs = []
        if marked:
            heading = _plain(marked[marked.lastindex or 0])
        elif plain := _plain(block):
            paragraphs.append(plain)
    if paragraphs:
        yield Passage(heading, "\n".join(paragraphs))


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > MOST_BYTES:
            raise ConfigError(f"The policies file {file} is over 2 MB. Keep only what shoppers ask about.")
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ConfigError(f"The policies file {file} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ConfigError(f"The policies file {file} cannot be read: {error.strerror}.") from None


def _from_html(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(" ".join(html.split()))
    tree.strip_tags(["head", "script", "style", "nav", "footer", "template", "noscript"])
    for node in tree.css("h1, h2, h3, h4, h5, h6, dt, summary"):
        node.insert_before("\n\n# ")
        node.insert_after("\n\n")
    for node in tree.css(_BLOCKS):
        node.insert_after("\n\n" if node.tag == "p" else "\n")
    for node in tree.css("td, th"):
        node.insert_after(" ")
    return tree.text()


def _plain(markdown: str) -> str:
    return _LINK.sub(r"\1 (\2)", _MARKUP.sub("", markdown)).strip()
