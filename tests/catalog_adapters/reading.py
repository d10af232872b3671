import time
from pathlib import Path

from catalog_adapters import Source, read_catalog

SAMPLES = Path(__file__).parent / "samples"


class Reading:
    """A whole source, read: its products, and what the owner is told."""

    def __init__(self, location, adapter=None, **settings):
        source = Source(str(location), **settings)
        self.products, self.report = list(read_catalog(source, adapter)), source.report

    def __getitem__(self, title):
        (product,) = [product for product in self.products if product.title == title]
        return product

    def prices(self, now=None):
        return {product.title: product.public(now or time.time())["price"] for product in self.products}

    def stock(self):
        return {product.title: product.in_stock for product in self.products}

    def variants(self, title):
        shown = self[title].public(time.time())["variants"]
        return [(each["options"], each["price"], each["in_stock"]) for each in shown]
