"""Gives each number its meaning: a price limit, a volume, a size, or the position of a card."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

from shopmem.language.roles import LIMITS, MARKERS, OWN
from shopmem.language.tokens import Token, role_at

_THOUSANDS = re.compile(r"[.,](?=\d{3}(?!\d))")
_SHORT = re.compile(r"(\d+(?:[.,]\d)?)k")
_PASSED_OVER = {"filler", "article", "link", "about", "currency", "price", "for", "generic"}
_COUNTED_IN_LIFE = {"word", "name", "chat", "later", "order", "recipient"}  # "my first order"
_WITHOUT_A_NUMBER = {"volume": "generic", "size": "options", "nth": "about"}


@dataclass(slots=True)
class Filters:
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    refinements: list[str] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)


def take_filters(text: str, tokens: list[Token], ceilings: str) -> Filters:
    """Finds the filters, and marks their tokens so that they stay out of the product's words."""
    filters = Filters()
    for n, token in enumerate(tokens):
        if token.role in ("digits", "number", "times") or (
            token.role == "word" and _SHORT.fullmatch(token.text)
        ):
            if not _take_label(tokens, n, filters):
                _take_price(text, tokens, n, filters, ceilings)
        elif token.text == "x" and role_at(tokens, n - 1) == role_at(tokens, n + 1) == "digits":
            token.role = "optional"  # "60 x 32"
        elif token.role == "ordinal":
            _take_ordinal(tokens, n, filters)
        elif token.role == "colour" or (token.role == "fit" and _is_size(tokens, n)):
            filters.refinements.append(token.value if token.role == "fit" else token.text)
            token.role = "refinement"
            for label in tokens[max(n - 1, 0) : n + 2]:
                label.role = "filler" if label.role == "size" else label.role
    priced = filters.min_price is not None or filters.max_price is not None
    for n, token in enumerate(tokens):
        if token.role in ("number", "times", "fit"):
            token.role = "quality"
        elif token.role == "currency" and role_at(tokens, n - 1) == "about" and not priced:
            token.role, token.value = "topic", "payment"  # "are your prices in euros?"
        elif token.role in MARKERS:
            token.role = _WITHOUT_A_NUMBER.get(token.role, "filler")
    return filters


def _take_label(tokens: list[Token], n: int, filters: Filters) -> bool:
    """ "vol 3", "3巻", "size 42", "number 2"."""
    token, before, after = tokens[n], role_at(tokens, n - 1), role_at(tokens, n + 1)
    if token.role not in ("digits", "number") or after in ("currency", "times"):
        return False
    number = token.value or token.text
    labelled = before in ("volume", "size") or (before == "nth" and role_at(tokens, n - 2) == "volume")
    touching = after in ("volume", "size") and (before == "nth" or tokens[n + 1].start == token.end)
    if labelled or (touching and (token.role == "digits" or before == "nth")):
        filters.refinements.append(number)
        token.role = "refinement"
    elif (
        "nth" in (before, after)
        and number in tuple("123456789")
        and role_at(tokens, n - 2) not in ("name", "word")
    ):
        filters.positions.append(int(number) - 1)
        token.role = "position"
    else:
        return False
    for marker in tokens[max(n - 1, 0) : n + 2]:
        if marker.role in ("volume", "size", "nth"):
            marker.role = "filler"
    return True


def _take_ordinal(tokens: list[Token], n: int, filters: Filters) -> None:
    """ "The second volume" is a volume, "the second one" a card, and "my first visit" neither."""
    token, before, after = tokens[n], role_at(tokens, n - 1), role_at(tokens, n + 1)
    if "volume" in (before, after):
        token.role = "newest" if token.value == "last" else "refinement"
        filters.refinements += [] if token.value == "last" else [token.value]
    elif token.value == "last" and "name" in (after, role_at(tokens, n + 2)):
        token.role = "newest"
    elif after in _COUNTED_IN_LIFE or before in ("self", "chat", "recipient"):
        token.role = "quality"
    elif token.value == "1" and after == "number" and role_at(tokens, n + 2) not in ("chat", "volume"):
        filters.positions += range(int(tokens[n + 1].value))  # "the first two"
        token.role = tokens[n + 1].role = "position"
    else:
        filters.positions.append(-1 if token.value == "last" else int(token.value) - 1)
        token.role = "position"


def _is_size(tokens: list[Token], n: int) -> bool:
    """A lone "m" or "l" may also be a unit, or a word whose apostrophe was not typed."""
    near = {role_at(tokens, n - 1), role_at(tokens, n + 1)}
    if len(tokens[n].text) > 1 or "size" in near:
        return True
    return "digits" not in near and ("about" in near or role_at(tokens, n + 1) not in ("word", "name", "ask"))


def _take_price(text: str, tokens: list[Token], n: int, filters: Filters, ceilings: str) -> None:
    amount, last = _amount(tokens, n)
    before = next((k for k in range(n - 1, max(n - 5, -1), -1) if tokens[k].role not in _PASSED_OVER), -1)
    after = next((k for k in range(last + 1, last + 4) if role_at(tokens, k) not in _PASSED_OVER), -1)
    lead, tail = role_at(tokens, before), role_at(tokens, after)
    beside = text[max(tokens[n].start - 2, 0) : tokens[last].end + 2]
    money = "currency" in (role_at(tokens, n - 1), role_at(tokens, last + 1)) or any(
        unicodedata.category(sign) == "Sc" for sign in beside
    )
    upper = last + 1 if "-" in beside[-2:] or "~" in beside[-2:] else last + 2
    ranged = role_at(tokens, upper) == "digits" and (upper == last + 1 or tail in ("and", *LIMITS))
    if ranged and (
        money or lead in ("between", "above", "below") or role_at(tokens, upper + 1) == "currency"
    ):
        filters.min_price, (filters.max_price, last) = amount, _amount(tokens, upper)
    elif amount >= 10 and lead not in ("ask", "above") and _is_capped(text, tokens, n, last, ceilings):
        filters.max_price, last = amount, last + 1
    elif not money and role_at(tokens, last + 1) in ("word", "name") and len(tokens[last + 1].text) < 5:
        return  # "under 5 kg"
    elif tail == "or_more" or (lead == "above" and tail != "or_less"):
        filters.min_price = amount
    elif tail == "or_less" or lead in ("below", "cheaper") or money or "<" in beside:
        filters.max_price = amount
    else:
        return
    for token in tokens[n : last + 1]:
        token.role = "limit"
    if lead == "cheaper":
        tokens[before].role = "limit"
    for token in tokens[max(n - 4, 0) : last + 3]:
        if token.role == "price":
            token.role = "limit"


def _is_capped(text: str, tokens: list[Token], first: int, last: int, ceilings: str) -> bool:
    """Whether the word for a limit follows the amount: "20 max", "50 tops". "Phone 15 max" is a model."""
    if role_at(tokens, last + 1) != "below" and not any(
        token.text in ceilings.split() for token in tokens[last + 1 : last + 2]
    ):
        return False
    if any(token.role in ("digits", "number") for token in tokens[last + 2 : last + 5]):
        return False  # the limit is the next number's
    return role_at(tokens, first - 1) not in OWN or "," in text[tokens[first - 1].end : tokens[first].start]


def _amount(tokens: list[Token], n: int) -> tuple[Decimal, int]:
    """The amount that starts at the nth token, and where it ends: "1.500", "2k", "สองพันห้าร้อย"."""
    total, group = Decimal(0), None
    for last in range(n, len(tokens)):
        token = tokens[last]
        if token.role == "times":
            total, group = total + (group or 1) * int(token.value), None
        elif group is None and token.role in ("digits", "number"):
            group = _decimal(token.value or token.text)
        elif last == n:
            return _decimal(token.text[:-1]) * 1000, n
        else:
            return total + (group or 0), last - 1
    return total + (group or 0), len(tokens) - 1


def _decimal(digits: str) -> Decimal:
    whole, _, fraction = _THOUSANDS.sub("", digits[:18]).replace(",", ".").partition(".")
    return Decimal(f"{whole}.{fraction.replace('.', '')}".rstrip("."))
