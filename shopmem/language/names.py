"""Settles who owns a word that both the catalog and the pack claim."""

from typing import NamedTuple

from shopmem.catalog.index import Index
from shopmem.language.roles import GRAMMAR, MARKERS, OWN, REMARKS, SERVICE, SOFT, STRONG_CUES, WEAK_CUES
from shopmem.language.tokens import Token, role_at

_NAMEABLE = SOFT | SERVICE | {*REMARKS, "colour", "browse"}
_NEVER_AN_EDGE = (GRAMMAR | MARKERS | {"ask", "digits", "price", "stock"}) - {"filler", "generic"}
_REQUESTS = STRONG_CUES | {"ask"}


class Name(NamedTuple):
    start: int
    end: int
    whole: bool  # a title, brand, category, tag or alias, and not only some words in a row of a title

    def holds(self, at: int) -> bool:
        return self.start <= at < self.end


def find_names(text: str, index: Index | None) -> list[Name]:
    """The longest first."""
    if not index:
        return []
    return [Name(start, end, index.is_name(text[start:end])) for start, end in index.names_in(text)]


def mark_names(tokens: list[Token], names: list[Name]) -> None:
    """Gives the role "name" to the tokens of each catalog name that the shopper means as one."""
    for start, end, whole in names:
        inside = [n for n, token in enumerate(tokens) if token.start < end and token.end > start]
        if not inside:
            continue
        first, last = inside[0], inside[-1]
        covered = tokens[first : last + 1]
        if covered[0].start < start or covered[-1].end > end:
            # A listed phrase reaches past the name, as in "what is your name".
            covered = [token for token in covered if start <= token.start and token.end <= end]
            if not any(token.role == "word" for token in covered):
                continue
        if any(token.role in OWN for token in covered):
            _claim(covered, whole)
            if covered[0].role == "ask" and role_at(tokens, first - 1) == "article":
                covered[0].role = "optional"  # no verb follows an article: "the wanted poster"
        elif _meant(tokens, first, last, whole):
            _claim(covered, whole=True)


def _meant(tokens: list[Token], first: int, last: int, whole: bool) -> bool:
    """Whether everyday words are a name here: "good morning" is not, "do you have good morning call" is."""
    roles = {token.role for token in tokens[first : last + 1]}
    several = last > first
    if whole and several and roles == {"generic"}:
        return True
    if not roles & _NAMEABLE and not (whole and several and roles - GRAMMAR - WEAK_CUES - _REQUESTS):
        return False
    if whole and several and (roles <= SOFT | GRAMMAR or last - first + 1 == len(tokens)):
        return True
    if whole and tokens[first].inner and roles <= {*REMARKS} and _is_kind(tokens, first - 1):
        return True  # a title that is one listed phrase: "the manga Your Name"
    if not (whole or several) or (roles & (SERVICE | {"browse", "help", "colour"}) and not several):
        return False
    if not whole and (roles & SERVICE or tokens[first].role in GRAMMAR | {"ask"}):
        return False
    before = next((token for token in reversed(tokens[:first]) if token.role not in GRAMMAR), None)
    after = next((token for token in tokens[last + 1 :] if token.role not in GRAMMAR), None)
    if before and before.role in _REQUESTS and tokens[first - 1].role not in ("pause", "for", "self"):
        return True
    if whole and several and before and before.role in OWN and before.value:
        return True  # a kind of product introduces it: "the manga Good Morning Call"
    if not whole or after is None:
        return False
    greets = (
        tokens[last].role in REMARKS and tokens[last].role != "identity"
    )  # "good morning, do you have..."
    return after.role == "volume" or (after.role in _REQUESTS and not greets)


def _is_kind(tokens: list[Token], n: int) -> bool:
    return role_at(tokens, n) in OWN and tokens[n].value not in ("", "whole")


def _claim(tokens: list[Token], whole: bool) -> None:
    """Words in a row of a title may start or end with the shopper's own: "[do you have] the cat"."""
    own = [n for n, token in enumerate(tokens) if token.role in OWN]
    for n, token in enumerate(tokens):
        if whole:
            token.role, token.value = "name", token.value if token.role == "word" and token.value else "whole"
        elif own[0] <= n <= own[-1]:
            token.role = "name"
        elif token.role not in _NEVER_AN_EDGE:
            token.role = "optional"
