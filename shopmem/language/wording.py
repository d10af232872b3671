"""The words to search for: the fullest reading of a mention first, then plainer ones."""

from itertools import takewhile

from shopmem.language.mentions import Mention
from shopmem.language.pack import Pack
from shopmem.language.roles import OWN, SERVICE
from shopmem.language.tokens import Token
from shopmem.text.lexicon import CLAUSE_OPENERS, UNITS

WORDS_AT_MOST = 12


def wordings(text: str, mention: Mention, others: list[Mention], pack: Pack) -> list[str]:
    """None leaves out a word that may change the product: "Naruto figure" never becomes "figure"."""
    verb = _verb(mention, pack)
    if not others and not verb and all(token.role in OWN for token in mention.run):
        return [spell(text, mention.run)]  # the usual case, which has one reading
    others = [other for other in others if other.known and not other.clause.roles & SERVICE]
    beside = [other for other in others if _describes(other, mention)]
    fullest = mention.full + [token for other in beside for token in other.full]
    # Search reads "with" and "for" as the end of what the thing is: a "drill with light" is no light.
    first, last = min(token.start for token in fullest), max(token.start for token in fullest)
    openers = [t for t in mention.clause.tokens if t.text in CLAUSE_OPENERS and first < t.start < last]
    tries = [
        [*dict.fromkeys(fullest + openers)] if mention.known else mention.run,
        fullest,
        mention.full,
        mention.core,
        _without_counts(mention.core),
        [token for token in mention.full if token is not verb] if verb else [],
    ]
    head = list(takewhile(lambda token: token.role != "about", mention.run))
    if any(token.value for token in head):  # a whole name or a kind: "Frieren in hardback"
        tries.append([token for token in head if token in mention.core])
    tries += [other.core for other in others[:1] if other.clause.requests and other.lead == "and"]
    return [words for words in dict.fromkeys(spell(text, tokens) for tokens in tries) if words]


def spell(text: str, tokens: list[Token]) -> str:
    """The tokens as they were typed, with a space for whatever lay between them."""
    parts, end = [], -9
    for token in sorted(tokens, key=lambda token: token.start):
        typed = text.startswith(token.text, token.start)
        gap = text[end : token.start] if typed and token.start - end < 2 else " "
        parts += [gap if gap in ("", "-", ".", "/", "&", "+") else " ", token.text]
        end = token.end if typed else -9
    return " ".join("".join(parts).split()[:WORDS_AT_MOST])


def _verb(mention: Mention, pack: Pack) -> Token | None:
    """The unlisted word in "I devour Frieren". No product's name starts straight after "I"."""
    first = mention.run[0]
    if not mention.before or first.role != "word" or first.value or not mention.known:
        return None
    return first if mention.before[0].text in pack.tables.get("speakers", "").split() else None


def _describes(other: Mention, mention: Mention) -> bool:
    """ "A bed for my dog" is one product. "A bed for my dog Victoria" must not find the Victoria bed."""
    if other.clause is not mention.clause:
        return other.liked
    if other.owned:
        return all(token.value not in ("", "whole") for token in other.core)  # only kinds of thing
    first, last = sorted((other.run[0].start, mention.run[0].start))
    between = {token.role for token in mention.clause.tokens if first < token.start < last}
    return not between & {"and", "self"}


def _without_counts(tokens: list[Token]) -> list[Token]:
    """Without a quantity before the product, or a number too long to be part of its name."""
    is_count = len(tokens) > 1 and tokens[0].role == "digits" and tokens[1].text not in UNITS
    return [token for token in tokens[is_count:] if token.role != "digits" or len(token.text) < 5]
