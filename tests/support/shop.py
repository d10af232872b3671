"""A small shop to test against."""

import json

from shopmem.config import parse_config

ORIGIN = "https://shop.example"
PRODUCTS = """\
id,title,category,tags,price,stock,created,url
d1,DAN DA DAN Vol. 1,Manga,ดันดาดัน,95.00,20,2025-02-23,https://shop.example/products/dan-da-dan-1
d2,DAN DA DAN Vol. 2,Manga,ดันดาดัน,95.00,0,2025-04-12,https://shop.example/products/dan-da-dan-2
d3,DAN DA DAN Vol. 3,Manga,ดันดาดัน,105.00,5,2025-05-30,https://shop.example/products/dan-da-dan-3
f1,Frieren Vol. 1,Manga,ฟรีเรน,105.00,40,2025-03-07,https://shop.example/products/frieren-1
f2,Frieren Vol. 2,Manga,ฟรีเรน,110.00,8,2025-06-01,https://shop.example/products/frieren-2
b1,Blue Lock Vol. 1,Manga,บลูล็อก,110.00,20,2025-03-10,https://shop.example/products/blue-lock-1
p1,Pikachu Plush,Plush,ตุ๊กตา,650.00,16,2025-11-27,https://shop.example/products/pikachu-plush
"""
POLICIES = """\
# Shipping
Delivery costs 45 baht and takes 2 to 4 working days.

# Returns
Unopened items can be returned within 14 days.
"""
NO_LIMITS = {"messages_per_minute": 10**6, "requests_per_minute": 10**6, "sessions_per_hour": 10**6}


def shop_tables(folder, *, model=None, store=None, stores=("manga",), products=PRODUCTS, limits=None, **top):
    """A config's tables, with the shop's files written to `folder`. `store` changes each store's table."""
    source = folder / "products.csv"
    if not source.exists() or source.read_text() != products:
        source.write_text(products)
    (folder / "policies.md").write_text(POLICIES)
    table = {
        "name": "Paper Lantern",
        "origins": [ORIGIN],
        "currency": "THB",
        "policies": "policies.md",
        "catalog": {"source": "products.csv"},
    }
    tables = {
        "limits": NO_LIMITS | (limits or {}),
        "stores": dict.fromkeys(stores, table | (store or {})),
        **top,
    }
    return tables | ({"model": model.table} if model else {})


def make_config(folder, **changes):
    return parse_config(shop_tables(folder, **changes), folder)


def write_config(folder, **changes):
    """The same config as a file, for commands."""

    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
        return json.dumps(value, ensure_ascii=False)

    path = folder / "shopmem.toml"
    path.write_text(
        "".join(f"{key} = {toml(value)}\n" for key, value in shop_tables(folder, **changes).items())
    )
    return path
