"""A store's config and secrets, as the adapters take them."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shopmem.config import StoreConfig


def secret_name(kind: str, store_id: str) -> str:
    """Each store has its own variable, so that one shop's token never goes to another."""
    return f"SHOPMEM_{kind}_{store_id.upper().replace('-', '_')}"


def source_settings(store: "StoreConfig") -> dict[str, Any]:
    return {
        "location": store.catalog.source,
        "currency": store.currency,
        "shop_url": store.shop_url,
        "product_url": store.catalog.product_url,
        "columns": store.catalog.columns,
        "decimal_mark": store.catalog.decimal_mark,
        "timezone": store.catalog.timezone,
        "token": os.environ.get(secret_name("STOREFRONT_TOKEN", store.id), "").strip() or None,
    }
