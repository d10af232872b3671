"""Finds the words that name a product, and weighs the evidence that the shopper is asking for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from shopmem.language.clauses import Clause
from shopmem.language.roles import SERVICE, SOFT, STRONG_CUES, WEAK_CUES
from shopmem.language.tokens import Token

Knows = Callable[[str], bool]
WORDS_AT_MOST = 12
_OWN = ("word", "name", "digits")
_INNER = SOFT | {"link", "refinement"}
_CUES = STRONG_CUES | WEAK_CUES | {"ask", "limit"}
_SILENT = ("filler", "article", "pointer", "generic", "quality", "self", "query", "refinement", "link")


@dataclass(slots=True)
class Mention:
    """Words in a row that no pack explains, or that the catalog claims."""

    clause: Clause
    core: list[Token]
    full: list[Token]  # with the everyday words around them that the catalog also uses
    lead: str  # the role of the last telling word before them
    known: bool  # whether the catalog holds any of the core
    asked: bool
    beside_cue: bool
    pointed: bool

    @property
    def named(self) -> bool:
        return any(token.role == "name" for token in self.core)

    @property
    def weight(self) -> tuple[bool, ...]:
        return (
            not self.clause.roles & SERVICE,
            self.asked,
            self.lead != "for",
            self.beside_cue,
            self.known,
            self.named,
        )


def find_mentions(clauses: list[Clause], knows: Knows) -> list[Mention]:
    """The likeliest first. The shopper's own name and what they do not want are left out."""
    mentions = []
    for clause in clauses:
        for first, last in _runs(clause.tokens):
            mention = _mention(clause, first, last, knows)
            if mention and mention.lead not in ("introduce", "not"):
                mentions.append(mention)
    return sorted(mentions, key=lambda mention: mention.weight, reverse=True)


def wording(text: str, tokens: list[Token]) -> str:
    """The tokens as they were typed, with a space for whatever lay between them."""
    parts, end = [], -9
    for token in sorted(tokens, key=lambda token: token.start)[: WORDS_AT_MOST * 2]:
        gap = text[end : token.start] if token.start - end < 2 else " "
        parts += [gap if gap in ("", "-", ".", "/", "&", "+") else " ", token.text]
        end = token.end
    return " ".join("".join(parts).split()[:WORDS_AT_MOST])


def _runs(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    first = None
    for n, token in enumerate(tokens):
        joins = token.role in _INNER or (token.role == "article" and n and tokens[n - 1].role == "link")
        if first is None:
            first = n if token.role in _OWN or token.role in SOFT else None
        elif token.role not in _OWN and not joins:
            yield first, n - 1
            first = None
    if first is not None:
        yield first, len(tokens) - 1


def _mention(clause: Clause, first: int, last: int, knows: Knows) -> Mention | None:
    tokens = clause.tokens
    run = tokens[first : last + 1][: WORDS_AT_MOST * 2]
    before = next((token.role for token in reversed(tokens[:first]) if token.role not in _SILENT), "")
    after = next((token.role for token in tokens[last + 1 :] if token.role not in _SILENT), "")
    core = [token for token in run if token.role in _OWN]
    if not core and before == "ask" and not clause.requests:
        core = [token for token in run if token.role in ("chat", "optional") and knows(token.text)]
    if not any(token.role != "digits" for token in core) and not any(len(token.text) > 3 for token in core):
        return None
    known = any(token.role == "name" or (token.role != "digits" and knows(token.text)) for token in core)
    if not known and last + 2 < len(tokens) and tokens[last + 1].role == "article":
        following = tokens[last + 2]
        if following.role == "name" or (following.role == "word" and knows(following.text)):
            return None  # a verb that the pack lacks: "to snag a helmet"
    full = [
        token
        for token in run
        if token in core or token.role == "optional" or (token.role in SOFT and knows(token.text))
    ]
    if before == "introduce" and known and "ask" in clause.roles and after != "ask":
        before = ""
    return Mention(
        clause,
        core,
        full,
        lead=before,
        known=known,
        asked="ask" in clause.roles or clause.requests,
        beside_cue=before in _CUES or after in _CUES,
        pointed=any(
            token.role == "pointer" for token in (*tokens[first - 1 : first], *tokens[last + 1 : last + 2])
        ),
    )
