import csv
import io
from datetime import datetime

import pytest

from tests.catalog_adapters.reading import SAMPLES, Reading

SHOP = "https://shop.example"


def sample(name, **settings):
    return Reading(SAMPLES / name, shop_url=SHOP, **settings)


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


def with_headings(name, rename):
    """The sample with each heading renamed. A column renamed to None is left out."""
    headings, *rows = csv.reader(io.StringIO((SAMPLES / name).read_text()))
    renamed, text = [rename(heading) for heading in headings], io.StringIO()
    for row in [renamed, *rows]:
        csv.writer(text).writerow(cell for cell, heading in zip(row, renamed, strict=True) if heading)
    return text.getvalue()


def test_shopify_csv():
    reading = sample("shopify.csv")
    assert reading.variants("Trail Jacket") == [
        ({"Size": "S"}, "1120.00", False),
        ({"Size": "M"}, "1125.50", True),
    ]
    assert reading.stock() == {"Trail Jacket": True, "Wool Socks": True, "Camp Mug": False, "Head Lamp": True}
    assert reading["Trail Jacket"].url == f"{SHOP}/products/trail-jacket"
    assert reading["Wool Socks"].variants[0].options == {}


def test_shopify_s_new_headings_give_the_same_products(read):
    new = {
        "Handle": "URL handle",
        "Body (HTML)": "Description",
        "Published": "Published on online store",
        "Variant Inventory Qty": "Inventory quantity",
        "Variant Inventory Policy": "Continue selling when out of stock",
        "Image Src": "Product image URL",
    }
    text = with_headings("shopify.csv", lambda old: new.get(old, old.removeprefix("Variant ").capitalize()))
    assert read(text, shop_url=SHOP).products == sample("shopify.csv").products


def test_shopify_stock_is_unknown_without_a_quantity_column(read):
    text = with_headings("shopify.csv", lambda heading: None if "Qty" in heading else heading)
    assert read(text).stock()["Camp Mug"] is None


def test_shopify_json():
    reading = sample("shopify.json")
    jacket = reading["Trail Jacket"]
    assert reading.variants("Trail Jacket") == [
        ({"Size": "S"}, "120.00", False),
        ({"Size": "M"}, "125.00", True),
    ]
    assert (jacket.description, jacket.tags) == ("Windproof", ("outdoor", "rain"))
    assert (jacket.created, jacket.variants[0].id) == (at("2025-01-01T00:00Z"), "11")


def test_a_shopify_theme_s_prices_are_in_cents(read):
    item = {"title": "Hat", "handle": "hat", "price_varies": False, "variants": [{"price": 1999}]}
    assert read([item]).prices() == {"Hat": "19.99"}


def test_woocommerce_csv():
    reading = sample("woocommerce.csv")
    hoodie = reading["Crème Hoodie"]
    assert reading.variants("Crème Hoodie") == [
        ({"Size": "S"}, "1045.00", False),
        ({"Size": "M"}, "1048.00", True),
    ]
    assert reading.prices() == {"Crème Hoodie": "1045.00", "Cap": "18.50", "Pattern Book": "4.00"}
    assert (hoodie.tags, hoodie.url, hoodie.variants[1].id) == (
        ("warm", "cosy, really"),
        f"{SHOP}/?p=10",
        "18",
    )
    assert reading["Cap"].in_stock is True


def test_a_sale_keeps_the_shop_s_own_hours():
    cap = sample("woocommerce.csv", timezone="Asia/Bangkok")["Cap"]
    moments = ["2020-01-02T23:59", "2020-01-03T00:00", "2020-01-31T23:59", "2020-02-01T00:00"]
    assert [cap.price_at(at(f"{moment}+07:00")) for moment in moments] == [18.5, 10, 10, 18.5]


@pytest.mark.parametrize("gtin", [False, True])
def test_a_full_woocommerce_export_is_read_in_any_language(read, gtin):
    unknown = str.maketrans("aeiouAEIO", "აეიოუაეიო")
    text = with_headings("woocommerce.csv", lambda heading: heading.translate(unknown))
    rows, wider = list(csv.reader(io.StringIO(text))), io.StringIO()
    csv.writer(wider).writerows([*row[:3], "GTIN" * (row is rows[0]), *row[3:]] for row in rows)
    assert (
        read(wider.getvalue() if gtin else text, shop_url=SHOP).products == sample("woocommerce.csv").products
    )


def test_part_of_a_woocommerce_export_is_read_by_its_translated_headings(read):
    reading = read(
        "Typ;Name;Veröffentlicht;Vorrätig?;Angebotspreis;Regulärer Preis\n"
        "simple;Mütze;1;0;9,50;12,00\nsimple;Hut;2;1;;5"
    )
    assert (reading.report.adapter, reading.prices(), reading.stock()) == (
        "woocommerce-csv",
        {"Mütze": "9.50"},
        {"Mütze": False},
    )


def test_a_table_with_a_type_and_a_regular_price_is_not_taken_for_woocommerce(read):
    assert read("Name,Type,Regular price,Status\nCap,Hat,5,active\nFez,Hat,6,draft").prices() == {
        "Cap": "5.00"
    }


def test_woocommerce_rest_json():
    reading = sample("woocommerce.json")
    assert reading.prices() == {"Cap & Scarf": "20.00", "Hoodie": "42.00"}
    assert reading.prices(at("2098-01-15T00:00Z"))["Cap & Scarf"] == "15.00"
    assert (reading["Cap & Scarf"].in_stock, reading["Cap & Scarf"].description) == (True, "Wool: Merino.")
    assert reading["Hoodie"].variants[0].id is None  # a cart would refuse the parent's


def test_feed_items_are_variants_and_shipping_is_not_a_price():
    reading = sample("feed.xml")
    assert reading.variants("Fjäll Boot") == [
        ({"size": "41"}, "1150.00", False),
        ({"size": "42"}, "990.00", True),
    ]
    assert reading.prices(at("2100-01-01T00:00Z")) == {"Fjäll Boot": "1150.00", "Laces & Hooks": "3.00"}
    assert [variant.id for variant in reading["Fjäll Boot"].variants] == ["41", "42"]


def test_feeds_as_atom_with_slips_or_as_a_table_under_a_comment(read):
    atom = """
    <feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><entry>
    <title>Salt & Pepper&nbsp;Mill</title><link href="https://shop.example/?a=1&b=2"/><g:price>9 GBP</g:price>
    </entry></feed>"""
    table = "# Required | id\t# Required | title\nid\ttitle\tprice\tlink\timage_link\tavailability\n"
    table += "1\tSalt & Pepper Mill\t9 GBP\thttps://shop.example/?a=1&b=2\t\tin stock"
    for text in (atom, table):
        (mill,) = read(text).products
        assert (mill.title, mill.price_at(0), mill.currency) == ("Salt & Pepper Mill", 9, "GBP")
        assert mill.url == "https://shop.example/?a=1&b=2"


def test_magento():
    reading = sample("magento.csv")
    tee = reading["Tee"]
    assert reading.variants("Tee") == [({"size": "S"}, "20.00", False), ({"size": "M"}, "22.00", True)]
    assert (tee.brand, tee.categories, tee.url) == ("Fjäll", ("Men", "Tees"), f"{SHOP}/tee.html")
    assert reading.prices(at("2020-01-31T23:00Z")) == {"Tee": "20.00", "Bag": "25.00"}
    assert reading.prices(at("2020-02-01T00:00Z"))["Bag"] == "30.00"


def test_wix():
    reading = sample("wix.csv")
    assert reading.variants("Silk Scarf") == [
        ({"Color": "Red"}, "40.50", True),
        ({"Color": "Black"}, "33.75", False),
    ]
    assert reading.prices()["Pin"] == "5.00"
    assert reading["Silk Scarf"].image == "https://static.wixstatic.com/media/ab_1~mv2.jpg"


def test_squarespace():
    reading = sample("squarespace.csv")
    assert reading.variants("Linen") == [
        ({"Length": "1 yard"}, "12.00", False),
        ({"Length": "2 yards"}, "19.00", True),
    ]
    assert (reading["Linen"].url, reading["Linen"].image) == (
        f"{SHOP}/shop/p/linen",
        "https://cdn.example/a.jpg",
    )


def test_ec_cube():
    variants = sample("ec-cube.csv", currency="JPY").variants("抹茶ジェラート")
    assert [(price, in_stock) for _, price, in_stock in variants] == [("500", True), ("800", False)]


def test_an_older_woocommerce_export_is_read_by_order(read):
    headings = [f"x{a}{b}" for a in "abcd" for b in "abcdefghij"][:38]
    headings[17:21] = [f"{heading} (cm)" for heading in headings[17:21]]
    live = dict.fromkeys(range(38), "") | {
        0: "7",
        1: "simple",
        3: "Mug",
        4: "1",
        6: "visible",
        23: "4",
        24: "5",
    }
    rows = [headings, live.values(), (live | {3: "Draft", 4: "-1"}).values()]
    assert read("".join(",".join(row) + "\n" for row in rows)).prices() == {"Mug": "4.00"}


def test_unlisted_woocommerce_headings_are_known_by_their_neighbours(read):
    reading = read(
        "Type,Name,Out there,Starred?,Visibility in catalog,Date sale price starts,Until,"
        "Sale price,Regular price\n"
        "simple,Mug,1,0,visible,2020-01-01,2020-02-01,4,5\n"
        "simple,Draft,-1,0,visible,,,,5\n"
    )
    assert reading.prices() == {"Mug": "5.00"}
