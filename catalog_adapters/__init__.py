"""Turns a shop's catalog, in whatever form it has, into products. Imports nothing from shopmem."""

from catalog_adapters.product import Product, Variant

__all__ = ["Product", "Variant"]
