"""Google Merchant and Meta feeds, as RSS, Atom, CSV or TSV. Each item is one variant."""

import re

from catalog_adapters.plain import Plain
from catalog_adapters.source import Source
from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.text import SEVERAL, distinct


class Feed(Plain):
    layout_name = "feed"
    order = 30

    def recognises(self, source: Source) -> bool:
        return TableAdapter.recognises(self, source)

    def tidy(self, row: Row) -> None:
        super().tidy(row)
        row["image"] = row["image_link"] or row["image"]
        row["sku"] = row["sku"] or row["id"]
        if row["sale_dates"]:
            row["sale_starts"], _, row["sale_ends"] = map(str.strip, row["sale_dates"].partition("/"))
        # A feed's own ids mean nothing to a cart, but Shopify's links name the variant.
        if variant := re.search(r"[?&]variant=(\d+)", row["url"]):
            row["variant_id"] = variant[1]

    def categories(self, head: Row) -> tuple[str, ...]:
        narrowest = (path.rpartition(">")[2] for path in head["taxonomy"].split(SEVERAL))
        return distinct([*super().categories(head), *narrowest])
