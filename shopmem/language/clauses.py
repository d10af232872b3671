"""Splits a message into clauses, so that "thanks, and do you have..." is two things."""

import re
from dataclasses import dataclass, field

from shopmem.language.roles import REMARKS, SERVICE, STRONG_CUES, WEAK_CUES
from shopmem.language.tokens import Token
from shopmem.text import is_unspaced

_STOP = re.compile(r"[,;:!?()\n。、¿¡…—]|\.\.|\s-\s")
_PRODUCT = ("word", "name", "digits", "optional")
_EVIDENCE = STRONG_CUES | {"limit", "refinement", "position"}


@dataclass(slots=True)
class Clause:
    tokens: list[Token] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    question: bool = False

    @property
    def requests(self) -> bool:
        """Whether it asks for a product or about one. Without a subject, that makes a follow-up."""
        if self.roles & _EVIDENCE:
            return "ask" in self.roles or not self.roles & {"self", "later"} or self.question
        if not self.roles & WEAK_CUES or "later" in self.roles:
            return False
        return "ask" in self.roles or not self.roles & {"self", "chat"}


def split(text: str, tokens: list[Token]) -> list[Clause]:
    clauses = [Clause()]
    previous = None
    for token in tokens:
        if previous and _ends(text[previous.end : token.start], previous, token, clauses[-1]):
            clauses[-1].question |= "?" in text[previous.end : token.start]
            clauses.append(Clause())
        clauses[-1].tokens.append(token)
        clauses[-1].roles.add(token.role)
        clauses[-1].question |= token.role in ("query", "which")
        previous = token
    clauses[-1].question |= previous is not None and "?" in text[previous.end :]
    return clauses


def _ends(gap: str, before: Token, after: Token, clause: Clause) -> bool:
    if before.role == "pause" or before.role in REMARKS or after.role in REMARKS:
        return True
    if before.role == after.role == "name" and "?" not in gap:
        return False
    if gap != " " and (_STOP.search(gap) or (gap.startswith(". ") and not after.text[0].isdigit())):
        return True
    if before.role == "and" and clause.roles & SERVICE:
        return True
    # Thai and Chinese put a space where English has a comma, but some people put one round every name.
    spaced = gap and is_unspaced(before.text) and is_unspaced(after.text)
    return bool(spaced) and not (
        (before.role in _PRODUCT and (after.role in _PRODUCT or after.role in _EVIDENCE | {"ask", "query"}))
        or (before.role in ("ask", "introduce", "for") and after.role in _PRODUCT)
    )
