"""Catalogs beyond the usual sample shop."""

VARIANTS = """\
Handle,Title,Option1 Name,Option1 Value,Variant ID,Variant Price,Variant Compare At Price,\
Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Image Src
shirt,Lantern Shirt,Size,S,11,450.00,600.00,shopify,3,deny,
shirt,,,M,12,490.00,,shopify,5,deny,
shirt,,,L,13,490.00,,shopify,0,deny,
mug,Lantern Mug,Title,Default Title,21,250.00,,shopify,9,deny,
"""


def with_variants(site):
    return {"products": VARIANTS, "store": {"shop_url": site.url}}
