"""Shopify: its CSV export, its JSON, and a live shop."""
