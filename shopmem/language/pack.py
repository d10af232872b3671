"""Language packs: one TOML file of words and replies for each language."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from shopmem.language.roles import VALUED
from shopmem.text import fold, is_unspaced

FOLDER = Path(__file__).with_name("packs")
_CHOICE = re.compile(r"\(([^()]*)\)")


class Sense(NamedTuple):
    role: str
    value: str = ""


@dataclass(frozen=True, eq=False)
class Pack:
    """Its look-up tables are built on first use, so a shop pays only for its shoppers' languages."""

    code: str
    tables: dict[str, Any]

    def say(self, key: str, **values: object) -> str:
        template: str = self.tables["replies"][key]
        return template.format(**values)

    def join(self, *sentences: str) -> str:
        return " ".join(filter(None, sentences)).replace("。 ", "。")

    def respell(self, folded: str) -> str:
        """The text in the letters that the pack's words are written in. Its length stays the same."""
        return folded.translate(self._letters) if self._letters else folded

    def entries(self) -> Iterator[tuple[Sense, str]]:
        """Each sense with its comma-separated phrases."""
        for role in VALUED:
            for value, phrases in self.tables[role].items():
                yield Sense(role, value), _plain(phrases)
        for role, phrases in self.tables["words"].items():
            yield Sense(role), _plain(phrases)

    @cached_property
    def senses(self) -> dict[str, Sense]:
        """What each phrase means. Of two entries for one phrase, the first holds."""
        senses: dict[str, Sense] = {}
        for sense, phrases in self.entries():
            for entry in re.split("[,\n]", phrases):
                for phrase in _expand(entry):
                    senses.setdefault(phrase, sense)
        senses.pop("", None)
        return senses

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """What a longer phrase starts with, so that matching knows when to read on."""
        return frozenset(
            phrase[:end]
            for phrase in self.senses
            if " " in phrase or is_unspaced(phrase)
            for end in range(1, len(phrase))
            if phrase[end] == " " or is_unspaced(phrase)
        )

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The single words of all its phrases, by which the language is recognised."""
        return frozenset(re.split(r"[\s,()|*]+", " ".join(phrases for _, phrases in self.entries())))

    @cached_property
    def single_words(self) -> dict[str, list[str]]:
        """By first letter, which a typo seldom changes."""
        words: dict[str, list[str]] = {}
        for phrase in self.senses:
            if phrase.isalpha():
                words.setdefault(phrase[0], []).append(phrase)
        return words

    @cached_property
    def script(self) -> re.Pattern[str]:
        return re.compile(f"[{self.tables['script']}]")

    @cached_property
    def _letters(self) -> dict[int, int]:
        return {ord(typed): ord(listed) for typed, listed in self.tables.get("letters", "").split()}


@cache
def packs() -> dict[str, Pack]:
    """Every pack by its code. One that `extends` another takes from it the tables that it leaves out."""
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml"))}
    return {code: Pack(code, files.get(own.get("extends", ""), {}) | own) for code, own in files.items()}


def pack_for(*locales: str | None) -> Pack:
    """The pack of the first locale that has one, or English."""
    for locale in filter(None, locales):
        parts = locale.lower().replace("_", "-").split("-")
        for tag in ("-".join(parts[:2]), parts[0]):
            if pack := _by_locale().get(tag):
                return pack
    return packs()["en"]


@cache
def _by_locale() -> dict[str, Pack]:
    return {
        tag.lower(): pack for code, pack in packs().items() for tag in (code, *pack.tables.get("locales", ()))
    }


def _plain(phrases: str) -> str:
    return fold(phrases).replace("'", "").replace("-", " ")


def _expand(entry: str) -> Iterator[str]:
    """ "(do|did) you (have|)" stands for four phrases."""
    parts = _CHOICE.split(entry)
    for chosen in product(*(part.split("|") if n % 2 else (part,) for n, part in enumerate(parts))):
        yield " ".join("".join(chosen).split())
