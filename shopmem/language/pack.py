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
from shopmem.text.terms import unify

FOLDER = Path(__file__).with_name("packs")
_CHOICE = re.compile(r"\(([^()]*)\)")
_WORD_WITH_CHOICES = re.compile(r"(?:[^\s,()|]|\([^\s()]*\))+|[^\s,()|]+")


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

    def respell(self, folded: str) -> str:
        """The text in the letters that the pack's words are written in. Its length stays the same."""
        return unify(folded) if self.tables.get("simplified") else folded

    def names_for(self, role: str, value: str) -> list[str]:
        """The words for a colour or a kind of product, the usual one first."""
        return list(expand(fold(self.tables[role].get(value, ""))))

    def entries(self) -> Iterator[tuple[Sense, str]]:
        """Each sense with its comma-separated phrases, as a folded message would hold them."""
        tables = [(Sense(role, value), text) for role in VALUED for value, text in self.tables[role].items()]
        tables += [(Sense(role), text) for role, text in self.tables["words"].items()]
        digraphs = str.maketrans(self.tables.get("digraphs", {}))
        plurals = "|".join(self.tables.get("plurals", "").split())
        for sense, text in tables:
            if digraphs:
                text = ",".join(dict.fromkeys(re.split("[,\n]", f"{text},{text.translate(digraphs)}")))
            if plurals and sense.role == "kind":
                text = f"{text},".replace(",", f"(|{plurals}),")
            yield sense, self.respell(fold(text)).replace("'", "").replace("-", " ")

    @cached_property
    def senses(self) -> dict[str, Sense]:
        """What each phrase means. Of two entries for one phrase, the first holds."""
        if base := self.tables.get("extends"):
            return pack_for(base).senses
        senses: dict[str, Sense] = {}
        for sense, text in self.entries():
            for phrase in expand(text):
                senses.setdefault(phrase, sense)
        return senses

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """What a longer phrase starts with, so that matching knows when to read on."""
        found: set[str] = set()
        for phrase in self.senses:
            unspaced = is_unspaced(phrase[-1])
            while (phrase := phrase[:-1] if unspaced else phrase.rpartition(" ")[0]) and phrase not in found:
                found.add(phrase)
        return frozenset(found)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The single words of all its phrases, by which the language is recognised."""
        words = set(_WORD_WITH_CHOICES.findall(" ".join(text for _, text in self.entries())))
        return frozenset(expand(",".join(words)))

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
    def telling(self) -> re.Pattern[str]:
        """The letters that set it apart from other languages of its script."""
        return re.compile(f"[{self.tables.get('telling', self.tables['script'])}]")

    @cached_property
    def endings(self) -> dict[str, re.Pattern[str]]:
        """The roles of words that are not listed, by how they end."""
        return {role: re.compile(f"(?:{ends})$") for role, ends in self.tables.get("endings", {}).items()}


@cache
def packs() -> dict[str, Pack]:
    """Every pack by its code. One that `extends` another has its words, and replies of its own."""
    paths = sorted(FOLDER.glob("*.toml"), key=lambda path: path.stem)
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in paths}
    return {code: Pack(code, files.get(own.get("extends", ""), {}) | own) for code, own in files.items()}


def find_pack(locale: str | None) -> Pack | None:
    parts = (locale or "").lower().replace("_", "-").split("-")
    return _by_locale().get("-".join(parts[:2])) or _by_locale().get(parts[0])


def pack_for(*locales: str | None) -> Pack:
    """The pack of the first locale that has one, or English."""
    for locale in locales:
        if locale and (pack := packs().get(locale) or find_pack(locale)):
            return pack
    return packs()["en"]


@cache
def _by_locale() -> dict[str, Pack]:
    return {
        tag.lower(): pack for code, pack in packs().items() for tag in (code, *pack.tables.get("locales", ()))
    }


def expand(text: str) -> Iterator[str]:
    """Commas and lines separate entries, and "(do|did) you (have|)" stands for four phrases."""
    for entry in re.split("[,\n]", text):
        parts = _CHOICE.split(entry)
        for chosen in product(*(part.split("|") if n % 2 else (part,) for n, part in enumerate(parts))):
            phrase = " ".join("".join(chosen).split())
            if "(" in phrase and len(parts) > 1:  # a choice within a choice
                yield from expand(phrase)
            elif phrase:
                yield phrase
