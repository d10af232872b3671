"""Turns a shop's catalog, in whatever form it has, into products. Imports nothing from shopmem."""

from catalog_adapters.adapter import Adapter, read_catalog
from catalog_adapters.product import Product, Variant
from catalog_adapters.report import Report, SourceError
from catalog_adapters.source import Source

__all__ = ["Adapter", "Product", "Report", "Source", "SourceError", "Variant", "read_catalog"]
