"""Facts about a shopper: a few named values, each in the shopper's own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import orjson

from shopmem.config import FactKind, StoreConfig
from shopmem.errors import FactRefused
from shopmem.memory.layered import signals
from shopmem.memory.layered.passages import Passage
from shopmem.memory.layered.sensitive import is_sensitive
from shopmem.memory.recall import FACT
from shopmem.records import Note

LONGEST_VALUE = 200
BUILT_IN = {
    "clothing_size": {"about": "The shopper's own size in clothes"},
    "shoe_size": {"about": "The shopper's own size in shoes"},
    "budget": {"about": "What they are willing to spend overall", "lasts": "7d"},
    "likes": {"about": "Styles, colours, brands, genres or series that they like"},
    "avoids": {"about": "Materials, ingredients or styles that they do not want, without the reason"},
    "owns": {"about": "What they already have that a purchase must fit or not repeat"},
    "shopping_for": {"about": "The person or occasion that they are buying for", "lasts": "14d"},
    "open_case": {"about": "An unresolved order, return or complaint, with its number", "lasts": "7d"},
}

Schema = Mapping[str, FactKind]


def schema_of(store: StoreConfig) -> Schema:
    kinds = {key: FactKind.model_validate(kind) for key, kind in BUILT_IN.items()} | store.facts
    return {key: kind for key, kind in kinds.items() if kind.about}


@dataclass(frozen=True, slots=True)
class Fact:
    key: str
    value: str
    said_at: float
    since: float  # when its oldest words were said: a list can grow over several turns
    until: float | None

    @classmethod
    def of(cls, schema: Schema, key: str, value: str, said_at: float, since: float | None = None) -> "Fact":
        """Raises FactRefused. Its message never quotes the value."""
        value = " ".join(value.split())
        if key not in schema:
            raise FactRefused(f"This store keeps only these facts: {', '.join(schema)}.")
        if len(value) > LONGEST_VALUE:
            raise FactRefused(f"A fact has at most {LONGEST_VALUE} characters.")
        if is_sensitive(value):
            raise FactRefused("Card and identity numbers, passwords and contact details are not kept.")
        lasts = schema[key].lasts
        return cls(key, value, said_at, since or said_at, lasts and said_at + lasts)

    @classmethod
    def from_note(cls, note: Note) -> "Fact":
        return cls(note.name.removeprefix(FACT), **orjson.loads(note.body), until=note.until)

    def note(self, keep: bool) -> Note:
        """Without the shopper's yes, it ends with the turn in which its words were said."""
        body = orjson.dumps({"value": self.value, "said_at": self.said_at, "since": self.since})
        return Note(FACT + self.key, body.decode(), None if keep else self.since, self.until)

    @property
    def line(self) -> str:
        return f"{self.key.replace('_', ' ')}: {self.value}"


def doubt(fact: Fact, said: Sequence[Passage], read_until: float) -> Passage | None:
    """The shopper's latest sentence that may take the fact back.

    Extraction can lag, fail or overlook a correction, so this does not rely on it. A false alarm costs
    little: the fact is then shown beside the sentence, instead of as settled.
    """
    later = [passage for passage in said if passage.turn.said_at > fact.said_at]
    if not later:
        return None
    value, language = signals.plain(fact.value).strip(), later[0].turn.language
    source = [each for each in said if each.turn.said_at == fact.said_at and value in each.plain]
    topic = signals.telling(signals.needles(" ".join([fact.line, *(each.text for each in source)]), language))
    named = signals.telling(signals.needles(fact.line, language))
    known = signals.numbers(fact.value)

    def may_take_back(passage: Passage) -> bool:
        unread, on_topic = passage.turn.said_at > read_until, any(word in passage.plain for word in topic)
        if passage.corrects:
            follows_it = bool(source) and passage.turn is later[0].turn
            return unread or on_topic or follows_it or bool(known & passage.figures)
        if "asks" in passage.cues or not on_topic or f" {value} " in passage.plain:
            return False
        another_number = bool(known and signals.numbers(passage.text) - known)
        return unread or (another_number and any(word in passage.plain for word in named))

    return next(filter(may_take_back, reversed(later)), None)
