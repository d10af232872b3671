"""Settles who owns a word that both the catalog and the pack claim."""

from shopmem.catalog.index import Index
from shopmem.language.roles import GRAMMAR, MARKERS, REMARKS, SERVICE, SOFT, STRONG_CUES, WEAK_CUES
from shopmem.language.tokens import Span, Token
from shopmem.text import is_unspaced

_NAMEABLE = SOFT | SERVICE | {*REMARKS, "colour", "browse"}
_NEVER_AN_EDGE = GRAMMAR | MARKERS | {"ask", "digits", "price", "stock"}
_REQUESTS = STRONG_CUES | {"ask"}


def mark_names(text: str, tokens: list[Token], spans: list[Span], index: Index) -> None:
    """Gives the role "name" to the tokens of each catalog name that the shopper means as one."""
    for start, end in spans:
        inside = [n for n, token in enumerate(tokens) if token.start < end and token.end > start]
        if not inside:
            continue
        first, last = inside[0], inside[-1]
        covered = tokens[first : last + 1]
        roles = {token.role for token in covered}
        if covered[0].start < start or covered[-1].end > end:
            # A listed phrase reaches past the name, as in "what is your name".
            covered = [token for token in covered if start <= token.start and token.end <= end]
            if not any(token.role == "word" for token in covered):
                continue
        whole = index.is_name(text[start:end])
        if roles & {"word", "name"}:
            _claim(covered, whole)
        elif _meant(tokens, first, last, whole):
            _claim(covered, whole=True)


def _meant(tokens: list[Token], first: int, last: int, whole: bool) -> bool:
    """Whether everyday words are a name here: "good morning" is not, "do you have good morning call" is."""
    roles = {token.role for token in tokens[first : last + 1]}
    several = last > first
    if not roles & _NAMEABLE and not (whole and several and roles - GRAMMAR - WEAK_CUES - _REQUESTS):
        return False
    if whole and several and (roles <= SOFT | GRAMMAR or last - first + 1 == len(tokens)):
        return True
    if not (whole or several) or (roles & (SERVICE | {"browse", "help", "colour"}) and not several):
        return False
    if not whole and (roles & SERVICE or tokens[first].role in GRAMMAR | {"ask"}):
        return False
    before = next((token for token in reversed(tokens[:first]) if token.role not in GRAMMAR), None)
    after = next((token for token in tokens[last + 1 :] if token.role not in GRAMMAR), None)
    if before and before.role in _REQUESTS and tokens[first - 1].role not in ("pause", "for", "self"):
        return True
    return whole and after is not None and after.role in {*_REQUESTS, "volume"} and not _greets(tokens, last)


def _greets(tokens: list[Token], last: int) -> bool:
    """ "Good morning, do you have..." """
    return tokens[last].role in REMARKS and tokens[last + 1].role != "volume"


def _claim(tokens: list[Token], whole: bool) -> None:
    """Words in a row of a title may start or end with the shopper's own: "[do you have] the cat"."""
    own = [n for n, token in enumerate(tokens) if token.role in ("word", "name")]
    for n, token in enumerate(tokens):
        if whole:
            token.role, token.value = "name", "whole"
        elif own[0] <= n <= own[-1]:
            token.role = "name"
        elif token.role not in _NEVER_AN_EDGE or (token.role == "filler" and is_unspaced(token.text)):
            token.role = "optional"
