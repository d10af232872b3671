"""What an index folder holds.

Beside tantivy's own files are `facts.json` and `rows`. A row is one product's terms as plain text, so that
a candidate is judged with a few substring searches in mapped memory, without loading the product.
"""

from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

import orjson
import tantivy

from catalog_adapters import Product, Variant

FORMAT = 6
ROWS = "rows"
FACTS = "facts.json"
ROW_SIZE_BITS = 20  # a row's address is its offset, then its size
PRICE_PHASES = 8  # a product's price now, and after each of its next scheduled changes
VOLUMES = 10_000  # "newness" is the date times this, plus the volume
TITLE_CHARACTERS = 400
DESCRIPTION_CHARACTERS = 2000
NAME_CHARACTERS = 80
NAME_OPENING = 2  # characters, by which "name_size" lists a name


class Place(IntEnum):
    """The parts of a row, from the most telling to the least."""

    TITLE = 0
    TITLE_TAIL = 1  # "... with Remote", "... in Chrome"
    LABEL = 2  # brand, categories, tags and SKUs
    OPTION = 3
    LEAD = 4  # the opening of the description, which says what the product is
    BODY = 5


FIELDS = {
    "title": Place.TITLE,
    "label": Place.LABEL,
    "option": Place.OPTION,
    "lead": Place.LEAD,
    "body": Place.BODY,
}
_KEYS = (
    "kind",  # the words that say what a product is
    "describer",  # a word that titles apply to many kinds of thing, as "cordless" is and "Frieren" is not
    "volume",
    "series",  # the names of a product that has a volume, squashed
    "choice",  # an option's terms, squashed; again after a "+" if such a variant can be bought
    "name",  # whole names, squashed
    "name_size",  # a name's first characters, then its length
    "spacing",  # a short name squashed, then "|", then its terms joined by "|"
    "forward",  # every word once, for near spellings
    "backward",
    "sound",  # the consonants of a brand or of a title's first word, then "|", then the word
    "flag",
)


@dataclass(frozen=True, slots=True)
class Facts:
    language: str
    fields: list[str]  # those of FIELDS that any product fills
    categories: list[str]
    has_volumes: bool
    has_sold_out: bool
    phase_starts: list[float]  # when each price phase after the first begins, for the earliest product


def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in FIELDS:
        builder.add_text_field(field, tokenizer_name="whitespace")
    for field in _KEYS:
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="basic")
    for field in ("id", "page"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    for phase in range(PRICE_PHASES):
        for field in ("price", "from", "until"):
            builder.add_float_field(f"{field}{phase}", fast=True)
    builder.add_integer_field("row", fast=True)
    builder.add_integer_field("newness", fast=True)
    builder.add_bytes_field("product", stored=True)
    return builder.build()


def pack(product: Product) -> bytes:
    return orjson.dumps(product, default=str)


def unpack(data: bytes) -> Product:
    fields = orjson.loads(data)
    for variant in fields["variants"]:
        for price in ("price", "sale_price"):
            if variant[price] is not None:
                variant[price] = Decimal(variant[price])
    fields["variants"] = tuple(Variant(**variant) for variant in fields["variants"])
    fields["categories"], fields["tags"] = tuple(fields["categories"]), tuple(fields["tags"])
    return Product(**fields)
