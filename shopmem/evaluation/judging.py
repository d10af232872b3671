"""Compares one turn with what its case expects."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from catalog_adapters import Product
from shopmem.evaluation.cases import Say
from shopmem.records import Turn


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    key: str
    expected: object
    seen: object
    leak: bool = False  # the subject came up unasked, or took in what it must not


def judge(
    step: Say, kind: str, turn: Turn, cards: Sequence[Product], subject: str | None
) -> Iterator[Failure]:
    titles = [card.title for card in cards]
    prices = [card.price_at(turn.said_at) for card in cards]
    shown = " | ".join([turn.reply, *turn.suggestions, *titles])
    affordable = bool(prices) and all(price is not None and price <= step.max_price for price in prices)
    verdicts: dict[str, tuple[bool, object]] = {
        "matched": ((turn.outcome == "matched") == step.matched, turn.outcome),
        "cards": (bool(cards) == step.cards, titles),
        "hint": ((turn.hint == "used") == step.hint, turn.hint),
        "top": (bool(titles) and _holds(titles[0], step.top), titles[:1]),
        "max_price": (affordable, prices),
        "subject": (_holds(subject, step.subject) if step.subject else not subject, subject),
        "subject_lacks": (not _holds(subject, step.subject_lacks), subject),
        "silent_on": (not _holds(shown, step.silent_on), shown),
        "reply_has": (_holds(turn.reply, step.reply_has), turn.reply),
    }
    for key, (good, seen) in verdicts.items():
        if key in step.model_fields_set and not good:
            telling = key in ("silent_on", "subject_lacks") or (key == "hint" and not step.hint)
            yield Failure(step.say, key, getattr(step, key), seen, telling and kind in ("silence", "privacy"))


def _holds(text: str | None, strings: Sequence[str]) -> bool:
    return any(_plain(string) in _plain(text or "") for string in strings)


def _plain(text: str) -> str:
    """The same letters compare equal however an editor composed them, and any space is a space."""
    return unicodedata.normalize("NFKC", text).casefold()
