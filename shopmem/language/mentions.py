"""Finds the words that name a product, and weighs the evidence that the shopper is asking for it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shopmem.language.clauses import Clause
from shopmem.language.roles import CUES, OWN, SERVICE, SOFT
from shopmem.language.tokens import Knows, Token, role_at
from shopmem.text import is_unspaced
from shopmem.text.dictionary import is_common

LONGEST_RUN = 24  # tokens
_CORE = OWN | {"digits"}
_JOINS = ("link", "about")
_SILENT = (
    "filler",
    "article",
    "pointer",
    "generic",
    "quality",
    "self",
    "query",
    "nothing",
    "refinement",
    *_JOINS,
)


@dataclass(slots=True, eq=False)
class Mention:
    """Words in a row that no pack explains, or that the catalog claims."""

    clause: Clause
    run: list[Token]
    core: list[Token]  # the run without its everyday words
    full: list[Token]  # the core, with the everyday words that the catalog also uses
    before: list[Token]  # the rest of the clause, nearest first
    after: list[Token]
    known: bool  # whether the catalog holds any of the core

    @property
    def named(self) -> bool:
        return any(token.role == "name" for token in self.core)

    @property
    def lead(self) -> str:
        """The role of the last telling word before it."""
        return _first_role(self.before, _SILENT)

    @property
    def owned(self) -> bool:
        """Whether it is the shopper's own, or someone it is for: "my Burton board", "for my niece Greta"."""
        if self.run[0].value == "likes":
            return False  # "I love Burton"
        is_someone = self.lead == "for" and self.run[0].role == "recipient"
        return is_someone or _first_role(self.before, ("filler", "article", "quality", *_JOINS)) == "self"

    @property
    def liked(self) -> bool:
        """ "My son loves Pokémon"."""
        return any(token.value == "likes" for token in self.clause.tokens)

    @property
    def pointed(self) -> bool:
        """ "That jacket"."""
        return "pointer" in (role_at(self.before, 0), role_at(self.after, 0))

    @property
    def is_feature(self) -> bool:
        """Whether it is asked of a product, and names none: "is it waterproof?"."""
        if not self.clause.question or self.clause.roles & (CUES | SERVICE | {"ask"}):
            return False
        if self.known and self.pointed:
            return False  # "and this toaster?"
        nearest = next((token for token in self.before if token.role not in ("filler", "article")), None)
        is_asked_of_it = nearest is not None and "pointer" in (nearest.role, *nearest.inner)
        return is_asked_of_it and not any(token.value for token in self.core)

    @property
    def narrows(self) -> bool:
        """Whether it adds to an earlier search: "a figure of that", "is it in hardcover", "for women"."""
        if self.known and [token.role for token in self.before] == ["for"] and not self.after:
            return True
        after = [token.role for token in self.after if token.role != "filler"]
        before = [token.role for token in self.before[:2]]
        of_that = after[:1] in (["link"], ["for"]) and after[1:2] == ["pointer"] and not _CORE & {*after}
        return of_that or (before in (["link", "pointer"], ["about", "pointer"]) and not self.named)

    @property
    def weight(self) -> tuple[bool, ...]:
        return (
            not self.clause.roles & SERVICE,
            self.clause.requests,
            not self.owned,
            self.lead != "for",
            bool({self.lead, _first_role(self.after, _SILENT)} & {*CUES, "ask"}),
            self.known,
            self.named,
        )


def find_mentions(clauses: list[Clause], knows: Knows, language: str) -> list[Mention]:
    """The likeliest first. What the shopper does not want is left out."""
    mentions = []
    for clause in clauses:
        for first, last in _runs(clause.tokens):
            if not (mention := _mention(clause, first, last, knows)) or mention.lead == "not":
                continue
            if _is_stray(mention, language):
                mention.core[0].role = "loose"
                clause.roles = {token.role for token in clause.tokens}
            else:
                mentions.append(mention)
    return sorted(mentions, key=lambda mention: mention.weight, reverse=True) if mentions[1:] else mentions


def _first_role(tokens: Iterable[Token], passed_over: tuple[str, ...]) -> str:
    return next((token.role for token in tokens if token.role not in passed_over), "")


def _runs(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Each starts and ends with a word that may be a product's, and has only joining words between."""
    first = last = None
    for n, token in enumerate(tokens):
        if token.role in _CORE or token.role in SOFT:
            first, last = n if first is None else first, n + 1
        elif not _joins(tokens, n):
            if first is not None and last is not None:
                yield first, last
            first = None
    if first is not None and last is not None:
        yield first, last


def _joins(tokens: list[Token], n: int) -> bool:
    token = tokens[n]
    if token.role == "filler" and role_at(tokens, n - 1) in OWN and role_at(tokens, n + 1) in OWN:
        # Thai and Chinese build nouns from verbs: a calculator is a "machine think number".
        touching = tokens[n - 1].end == token.start and token.end == tokens[n + 1].start
        return touching and not "ぁ" <= token.text[0] <= "ゖ"
    return token.role in (*_JOINS, "refinement") or (
        token.role == "article" and role_at(tokens, n - 1) in _JOINS
    )


def _mention(clause: Clause, first: int, last: int, knows: Knows) -> Mention | None:
    tokens = clause.tokens
    run, before, after = tokens[first:last][:LONGEST_RUN], tokens[:first][::-1], tokens[last:]
    core = [token for token in run if token.role in _CORE]
    if core and _first_role(before, _SILENT) == "ask":
        # An everyday word may make what is asked for another thing: a "sleeping bag" is no bag.
        core = [token for n, token in enumerate(run) if token in core or _qualifies(run, n)]
    elif not core and "ask" in clause.roles and not clause.roles & (CUES | SERVICE):
        # Everyday words are all that was asked for: "do you have rain gear", "any lighting?"
        core = [
            token
            for token in run
            if token.role == "loose" or (token.role in ("chat", "optional") and knows(token.text))
        ]
        core = core if _first_role(before, _SILENT) == "ask" or role_at(after, 0) == "ask" else []
    if all(token.role == "digits" and len(token.text) < 4 for token in core):
        return None
    known = any(token.role == "name" or (token.role != "digits" and knows(token.text)) for token in core)
    full = [
        token
        for token in run
        if token in core
        or token.role == "optional"
        or (token.role == "loose" and core[0].start < token.start and not is_unspaced(token.text))
        or (token.role in SOFT and knows(token.text))
    ]
    return Mention(clause, run, core, full, before, after, known)


def _qualifies(run: list[Token], n: int) -> bool:
    is_everyday = run[n].role == "chat" and run[n].value != "likes"
    return is_everyday and (role_at(run, n + 1) in OWN or role_at(run, n - 1) == "link")


def _is_stray(mention: Mention, language: str) -> bool:
    """Whether one unlisted word stands where the grammar has no room for a product."""
    word, before, after = mention.core[0], mention.before, mention.after
    if len(mention.core) > 1 or word.role != "word" or word.value or is_unspaced(word.text):
        return False
    nearest = _first_role(before, ("article",))
    if role_at(after, 0) == "article" and role_at(before, 0) != "article" and not mention.known:
        return role_at(after, 1) in OWN or is_common(word.text, language)  # "to snag a helmet"
    if not before and role_at(after, 0) == "ask" and any(token.role in OWN for token in after):
        return not mention.known  # "anybody got helmets"
    if nearest in (*_JOINS, "for", "generic", "pointer", "ask") or not mention.clause.roles & CUES:
        return False
    # "Has anything new hit the shelves?" already has its noun. "Anything new on Naruto?" goes on to name it.
    roles = {role for token in before for role in (token.role, *token.inner)}
    if "generic" in roles and roles & CUES:
        return not mention.known or is_common(word.text, language)
    is_apart = nearest in ("stock", "filler") and role_at(before, 0) != "article"
    return "pointer" in roles and is_apart and (nearest == "stock" or is_common(word.text, language))
