"""Reads the structure of a product's text: its series and volume, and what kind of thing it is."""

import re

from shopmem.text import is_unspaced
from shopmem.text.lexicon import CLAUSE_OPENERS, COLLECTIVES, UNITS
from shopmem.text.terms import Analyzer

_VOLUME = re.compile(
    r"(?:\b(?:vol(?:ume|umen)?|band|bd|tomo|tome|book|issue|том)\.?|เล่ม(?:ที่)?)\s*(\d{1,4})(?![\d/]|[.,]\d)"
    r"(?!\s*(?:ml|l|oz|mm|cm|%)\b)|第?(?<!\d)(\d{1,4})\s*[巻卷冊册]"
)
_CLAUSE_END = re.compile(
    rf"(?<![\d\s.])(?:\s+(?=(?:{'|'.join(sorted(CLAUSE_OPENERS))})\b(?!-))|\s[-–—|]\s|,\s)|\s\("
)
_SENTENCE_END = re.compile(
    r"[.!?:;]\s|[\n。！]|\s(?:for|with|para|con|com|pour|avec|fur|mit|that|to|when)\s|สำหรับ"
)
_LIST = re.compile(r"[,&/>|、]|\s(?:and|y|e|et|und)\s")
_LEAD_CHARACTERS = 100
HEADING = re.compile(r".{2,40}?[-–—|:] (?=\w)")


def split_volume(folded: str) -> tuple[str, str | None, str]:
    """The text before a volume number, the number, and the text after it."""
    found = _VOLUME.search(folded)
    if not found:
        return folded, None, ""
    return folded[: found.start()], str(int(found[1] or found[2])), folded[found.end() :]


def split_clause(folded: str) -> tuple[str, str]:
    """A title's main clause, and the rest: "ceiling fan", "with remote"."""
    found = _CLAUSE_END.search(folded, 3)
    return (folded[: found.start()], folded[found.start() :]) if found else (folded, "")


def split_lead(folded: str) -> tuple[str, str]:
    """The opening of a description, up to where it turns to uses and extras, and the rest."""
    found = _SENTENCE_END.search(folded, 0, _LEAD_CHARACTERS)
    end = found.start() if found else _LEAD_CHARACTERS
    if not found and len(folded) > end and (space := folded.rfind(" ", 0, end)) > 0:
        end = space
    return folded[:end], folded[end:]


def kinds(terms: list[str], analyzer: Analyzer) -> list[str]:
    """The words of a clause that say what the thing is: "boot" in "snowboard boots"."""
    # "Kilt of Kazan" names its kind before the "of", and "Cult of Kazan Beanie" after it.
    found = kinds(terms[: terms.index("of")], analyzer) if "of" in terms[-3:] else []
    for at in range(len(terms)) if analyzer.head_first else reversed(range(len(terms))):
        term = terms[at]
        is_unit = at > 0 and terms[at - 1][0].isdecimal() and term in UNITS
        if is_unspaced(term):
            break
        if len(term) > 1 and term.isalpha() and not is_unit and term not in analyzer.links:
            found.append(term)
            if term not in COLLECTIVES:
                break
    return found


def category_kinds(folded: str, analyzer: Analyzer) -> list[str]:
    return [kind for name in _LIST.split(folded) for kind in kinds(analyzer.terms(name), analyzer)]
