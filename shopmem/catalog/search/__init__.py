"""The parts of product search. `shopmem.catalog.index` puts them together."""
