"""Splits a message into clauses, so that "thanks, and do you have..." is two things."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from shopmem.language.names import Name
from shopmem.language.roles import CUES, FILTERS, OWN, REMARKS, SERVICE, SOFT, STRONG_CUES
from shopmem.language.tokens import Token, role_at
from shopmem.text import is_unspaced

_STOP = re.compile(r"[,;:!?()\n。、¿¡…—]|\.\.|\s-\s|\.\s+$")
_ENDERS = {"pause", *REMARKS}
_PRODUCT = OWN | {"digits", "optional"}
_DETAIL = _PRODUCT | SOFT | {"link", "about", "article", "refinement"}


@dataclass(slots=True, eq=False)
class Clause:
    tokens: list[Token]
    roles: set[str]
    question: bool

    @property
    def requests(self) -> bool:
        """Whether it asks for a product or about one, and does not only tell of one."""
        if "ask" in self.roles:
            return self.question or "later" not in self.roles
        if not self.roles & CUES:
            return False
        if self.question and self.roles & (STRONG_CUES | FILTERS):
            return True
        if self.roles & {"self", "later"}:
            return False
        is_story = self.roles >= {"loose", "article"} and not self.roles & (STRONG_CUES | FILTERS)
        return self.question or not ("chat" in self.roles or is_story)


def split(text: str, tokens: list[Token], names: list[Name], past: str | None) -> list[Clause]:
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        # In the middle of a sentence, "ok" and "morning" are not remarks.
        between = text[before.end : token.start] + text[token.end : after.start]
        if token.role in ("okay", "greeting") and before.role not in _ENDERS and not between.strip():
            token.role = "filler"
    groups, seen = [tokens[:1]], set()
    for before, after in pairwise(tokens):
        seen.add(before.role)
        in_one_name = before.role == after.role == "name" and any(
            name.holds(before.start) and name.holds(after.start) for name in names
        )
        if not in_one_name and _ends(text[before.end : after.start], before, after, seen):
            groups.append([])
            seen = set()
        groups[-1].append(after)
    clauses = []
    for group, following in zip(groups, [*groups[1:], []], strict=True):
        if group:
            marked = "?" in text[group[-1].end : following[0].start if following else None]
            asks = any({token.role, *token.inner[:1]} & {"query", "which"} for token in group)
            _hide_personal(group, marked or asks)
            if past and not (marked or asks) and re.search(f"{past}$", text[group[0].start : group[-1].end]):
                group[-1].role = "later"  # Thai "buy" becomes "bought" only at the end of its clause
            clauses.append(Clause(group, {token.role for token in group}, marked or asks))
    return clauses


def _ends(gap: str, before: Token, after: Token, seen: set[str]) -> bool:
    if (before.role, after.role, gap) == ("thanks", "for", " "):
        return False
    if before.role in _ENDERS or after.role in REMARKS:
        return True
    is_short = after.text[0].isdigit() or (before.role == "name" and len(before.text) < 3)  # "6 ft. ladder"
    if gap != " " and _STOP.search(gap) and not (gap[0] == "." and is_short):
        return before.role != "introduce"  # "name: Jane"
    if before.role == "and" and (seen & SERVICE or "query" in (after.role, *after.inner[:1])):
        return True
    if after.role in ("ask", "query") and "introduce" in seen and before.role in _PRODUCT:
        return True
    if after.role == "query" and "order" in seen and not is_unspaced(after.text):
        return True
    # Thai and Chinese put a space where English has a comma, but some people put one round every name.
    spaced = gap and is_unspaced(before.text) and is_unspaced(after.text)
    return bool(spaced) and not (
        (before.role in _PRODUCT and after.role in _PRODUCT | CUES | {"ask", "query"})
        or (before.role in ("ask", "introduce", "for", "generic") and after.role in _PRODUCT)
    )


def _hide_personal(tokens: list[Token], question: bool) -> None:
    """Takes out the words that say who is speaking, even if a product has the same name."""
    for n, token in enumerate(tokens):
        hidden: list[Token] = []
        if token.role == "introduce":
            if role_at(tokens, n + 1) in _PRODUCT | {"link", "about"} and not _names_a_product(tokens, n):
                hidden = list(takewhile(lambda each: each.role in _DETAIL, tokens[n + 1 :]))
            token.role, token.value = "self", "introduce"
        elif token.role == "dismiss":
            if not any(each.role == "ask" for each in tokens[:n]) and (n + 1 < len(tokens) or not question):
                hidden = list(takewhile(lambda each: each.role in _DETAIL, reversed(tokens[:n])))
            token.role = "filler"
        for each in hidden:
            each.role = "personal"


def _names_a_product(tokens: list[Token], n: int) -> bool:
    """Thai says "a book named X" with the word that it uses for "my name is"."""
    return role_at(tokens, n - 1) in OWN | {"generic"} and tokens[n - 1].end == tokens[n].start
