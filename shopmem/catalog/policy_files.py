"""Cuts a file or folder of Markdown, text or HTML into passages, each under its heading."""

import re
from collections.abc import Iterator
from pathlib import Path

from catalog_adapters import Source, SourceError
from shopmem.catalog.results import Passage
from shopmem.errors import ConfigError

SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm")
PASSAGE_CHARACTERS = 700
MOST_BYTES = 2_000_000
_FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n)(?:.*\n)*?---\n")
_UNDERLINED = re.compile(r"^(\S.*)\n[=-]{3,}$", re.M)
_MARKED_HEADING = re.compile(r"#{1,6}(?!\d)(.+?)#*|\*\*([^*]+)\*\*:?|Q[:.] (.+)")
_BARE_HEADING = re.compile(r"(?:\d+[.)] )?([^\W\d][^.:,!。\d]{1,40}):?|(\w.{0,120}[?？])")
_MARKUP = re.compile(r"\*\*|__|`|!\[[^\]\n]*\]\([^)\n]*\)|^(?:[-*_|:=] ?){3,}$|^A[:.] |^> ", re.M)
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\ufeff]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_LINK = re.compile(r"\[([^\[\]\n]+)\]\(([^)\s]+)\)")
_STRETCH = re.compile(
    # Up to the last end of a line or sentence that fits, or else the last space.
    "|".join(
        rf".{{1,{PASSAGE_CHARACTERS}}}{end}" for end in (r"\Z", r"(?:\n|(?<=[.!?])\s|(?<=。))", r"\s", "")
    ),
    re.S,
)


def read_passages(path: Path) -> list[Passage]:
    try:
        passages = [
            Passage(heading, stretch.strip())
            for file in _files(path)
            for heading, text in _sections(_markdown(file), re.sub("[-_]+", " ", file.stem).capitalize())
            for stretch in _STRETCH.findall(text)
            if stretch.strip()
        ]
    except (OSError, SourceError) as error:
        raise ConfigError(f"The policies {path} cannot be read: {error}") from None
    if not passages:
        raise ConfigError(
            f"The policies {path} hold no text. Write them, or remove `policies` from the config."
        )
    return passages


def signature(path: Path) -> list[tuple[Path, int, int, int]]:
    """Differs after any edit. The change time also shows a permission that was put right."""
    try:
        stats = {file: file.stat() for file in _files(path)}
    except (OSError, ConfigError):
        return []
    return [(file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats.items()]


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise ConfigError(
            f"The policies {path} do not exist. Correct `policies` in the config, or remove it."
        )
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    files = [file for file in found if file.suffix.lower() in SUFFIXES and file.is_file()]
    if not files:
        raise ConfigError(f"The policies {path} hold no .md, .txt or .html file. Save them as one of these.")
    return files


def _sections(markdown: str, heading: str) -> Iterator[tuple[str, str]]:
    """Each heading with its text. What comes before the first is headed by the file's name."""
    lines = _UNDERLINED.sub(r"# \1", _COMMENT.sub("", _FRONT_MATTER.sub("", markdown))).split("\n")
    is_marked = any(map(_MARKED_HEADING.fullmatch, lines))
    body: list[str] = []
    for at, line in enumerate(lines):
        found = _MARKED_HEADING.fullmatch(line)
        # Where nothing is marked, a heading is a short line that opens a paragraph and has text after it.
        if not is_marked and not (at and lines[at - 1]) and (body or not at) and any(lines[at + 1 : at + 3]):
            found = _BARE_HEADING.fullmatch(line)
        if found:
            yield heading, _plain("\n".join(body))
            heading, body = _plain(found[found.lastindex or 0]).rstrip(":"), []
        elif line:
            body.append(line)
    yield heading, _plain("\n".join(body))


def _markdown(file: Path) -> str:
    text = _CONTROLS.sub("", _read(file))
    if file.suffix.lower() in (".html", ".htm"):
        text = _from_html(text)
    return "\n".join(" ".join(line.split()) for line in text.strip().splitlines())


def _read(file: Path) -> str:
    if file.stat().st_size > MOST_BYTES:
        raise ConfigError(f"The policies file {file} is over 2 MB. Keep only what shoppers ask about.")
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:  # only now, since telling an encoding takes 30 MB
        return file.read_text(Source(str(file)).encoding, errors="replace")


def _from_html(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(" ".join(html.split()))
    tree.strip_tags(["head", "script", "style", "nav", "footer", "template", "noscript"])
    for node in tree.css("h1, h2, h3, h4, h5, h6, dt, summary"):
        node.replace_with(f"\n# {node.text()}\n")
    for node in tree.css("p, div"):
        bold = node.css_first("strong, b")
        node.insert_before("\n\n# " if bold and bold.text().strip() == node.text().strip() != "" else "\n\n")
    for node in tree.css("p, div, li, tr, dd, br, section, article"):
        node.insert_after("\n")
    for node in tree.css("td, th"):
        node.insert_after(" ")
    return tree.text()


def _plain(markdown: str) -> str:
    lines = _LINK.sub(r"\1 (\2)", _MARKUP.sub("", markdown)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
