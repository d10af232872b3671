"""Facts about a shopper: a few named values, each in the shopper's own words."""

from collections.abc import Mapping
from dataclasses import dataclass

import orjson

from shopmem.config import FactKind, StoreConfig
from shopmem.errors import FactRefused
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
    doubted: bool = False  # a later sentence seemed to take it back, and may have expired since
    outdates: tuple[tuple[float, str], ...] = ()  # the turn and key of each sentence that it corrects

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
        fields = orjson.loads(note.body)
        return cls(**fields | {"outdates": tuple(map(tuple, fields["outdates"]))})

    def note(self, keep: bool) -> Note:
        """Without the shopper's yes, it ends with the turn in which its words were said."""
        return Note(FACT + self.key, orjson.dumps(self).decode(), None if keep else self.since, self.until)

    @property
    def line(self) -> str:
        return f"{self.key.replace('_', ' ')}: {self.value}"
