"""Dates for the products that have none, kept from one import to the next."""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

from catalog_adapters import Product


class FirstSeen:
    """When each product without a date of its own first came, which then stands in for one."""

    def __init__(self, stored: bytes | None) -> None:
        self._stored = stored
        self._known: dict[str, float] = json.loads(zlib.decompress(stored)) if stored else {}
        self._present: dict[str, float] = {}

    def dated(self, products: Iterable[Product], now: float) -> Iterator[Product]:
        for product in products:
            if product.created is None:
                self._present[product.id] = self._known.pop(product.id, now)
                product = replace(product, created=self._present[product.id])
            yield product

    def changed(self) -> bytes | None:
        # One that leaves for a while, as sold-out products do, is not new when it returns.
        absent = dict(list(self._known.items())[: len(self._present) + 1000])
        packed = zlib.compress(json.dumps(self._present | absent).encode(), 1)
        return None if packed == self._stored else packed
