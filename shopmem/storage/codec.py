"""Turns as JSON. This is a stored format: a new field needs a default, and none may be renamed."""

from decimal import Decimal

import orjson

from shopmem.records import Link, Query, Turn


def encode_turn(turn: Turn) -> str:
    return orjson.dumps(turn, default=str).decode()


def decode_turn(data: str | bytes) -> Turn:
    fields = orjson.loads(data)
    if query := fields["query"]:
        query["refinements"] = tuple(query["refinements"])
        for limit in ("min_price", "max_price"):
            query[limit] = query[limit] and Decimal(query[limit])
        fields["query"] = Query(**query)
    fields["cards"] = tuple(fields["cards"])
    fields["suggestions"] = tuple(fields["suggestions"])
    fields["links"] = tuple(Link(**link) for link in fields["links"])
    return Turn(**fields)
