import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_adapters import SourceError, adapter, source
from tests.catalog_adapters.reading import SAMPLES, Reading

CLEAN = (SAMPLES / "plain.csv").read_text()
ROWS = list(csv.reader(io.StringIO(CLEAN)))
ITEMS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
MUG, PAN = {"name": "Mug", "price": 5}, {"name": "Pan", "price": 7.5}


def separated(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Stock")
    for row in rows:
        sheet.append([float(cell) if cell.replace(".", "").isdigit() else cell for cell in row])
    book.save(file)
    return file.getvalue()


def with_commas(cell):
    is_price = cell.replace(".", "").isdigit() and "." in cell
    return f"{float(cell):,.2f}".translate(str.maketrans(".,", ",.")) if is_price else cell


SAVED = {
    "decimal commas": lambda: separated([map(with_commas, row) for row in ROWS], ";"),
    "tabs in UTF-16": lambda: separated(ROWS, "\t").encode("utf-16"),
    "Windows-1252": lambda: CLEAN.encode("cp1252"),
    "a mark after a blank line": lambda: "\n\ufeff" + CLEAN,
    "a title and blank rows": lambda: separated([["Price list"], [], ROWS[0], [""] * 12, *ROWS[1:], []]),
    "a total": lambda: CLEAN + ",Total,,,1398.45\n",
    "loud headings": lambda: separated([[f" {heading.upper()} " for heading in ROWS[0]], *ROWS[1:]]),
    "decomposed accents": lambda: CLEAN.replace("é", "e\u0301"),
    "markup in a title": lambda: CLEAN.replace("Linen Apron", "<b>Linen</b> \x1b[32mApron\x1b[0m"),
    "gzip": lambda: gzip.compress(CLEAN.encode()),
    "a workbook's second sheet": lambda: workbook(ROWS),
    "JSON": lambda: "// exported\n" + json.dumps(ITEMS),
    "JSON with NaN": lambda: json.dumps(ITEMS).replace('""', "NaN"),
    "JSON Lines": lambda: "\n".join(map(json.dumps, ITEMS)),
    "JSON rows": lambda: ROWS,
    "JSON from a spreadsheet": lambda: {"range": "A1:Z9", "values": ROWS},
    "JSON rows under columns": lambda: {"columns": ROWS[0], "index": [0, 1], "data": ROWS[1:]},
    "JSON by column": lambda: {name: [item[name] for item in ITEMS] for name in ROWS[0]},
}


def test_a_clean_table():
    reading = Reading(SAMPLES / "plain.csv")
    assert list(reading.prices().values()) == ["12.50", "1099.95", "34.00", "7.95"]
    assert list(reading.stock().values()) == [True, True, False, None]
    assert reading.report.skipped_lines() == ["1 skipped: status is draft (first at row 5)"]
    assert reading.report.unused == ["cost"]


@pytest.mark.parametrize("way", SAVED)
def test_a_table_gives_the_same_products_however_it_was_saved(read, way):
    assert read(SAVED[way]()).products == read(CLEAN).products


@settings(max_examples=25)
@given(
    order=st.permutations(range(len(ROWS[0]))),
    separator=st.sampled_from(",;\t|"),
    note=st.text("ab ,;|\t\"'\n", max_size=20),
)
def test_no_order_separator_or_unread_cell_changes_the_products(read, order, separator, note):
    rows = [[*(row[place] for place in order), "remarks" if row is ROWS[0] else note] for row in ROWS]
    assert read(separated(rows, separator)).products == read(CLEAN).products


@pytest.mark.parametrize(
    ("text", "encoding", "title", "price"),
    [
        ("ชื่อสินค้า,ราคา,ต้นทุน\nหนังสือการ์ตูนวันพีซ,3.7พัน,1", "cp874", "หนังสือการ์ตูนวันพีซ", "3700.00"),
        ("商品名,仕入価格,販売価格\nこだわりの抹茶,1,1200円", "cp932", "こだわりの抹茶", "1200"),
        ("商品名称,进价,售价\n我们的山茶花洗护套装,1,128元", "gb18030", "我们的山茶花洗护套装", "128.00"),
        ("Наименование;Цена, руб\nЧайник стальной;1 250,5", "cp1251", "Чайник стальной", "1250.50"),
        ("Artikelname;EK-Preis;Preis (EUR)\nMütze;1;12,-", "utf-8", "Mütze", "12.00"),
    ],
)
def test_headings_in_other_languages(read, text, encoding, title, price):
    assert read(text.encode(encoding)).prices() == {title: price}


@pytest.mark.parametrize(
    "document",
    [
        {"shop": "A", "categories": [{"name": "Kitchen"}] * 3, "data": {"products": [MUG, PAN]}},
        {"cups": [MUG], "pans": [PAN], "drafts": [MUG], "staff": [{"name": "Al", "role": "cook"}]},
        {"categories": [{"name": "Cups", "items": [MUG]}, {"name": "Pans", "items": [PAN]}]},
        {"cups": {"products": [MUG]}, "pans": {"products": [PAN]}},
        [MUG, {}, None, PAN],
        [MUG | {"related": {"products": [{"name": "Lid"}]}}, PAN],
        {"m": MUG | {"images": [{"name": "front"}]}, "p": PAN},
        {"name": {"0": "Mug", "1": "Pan"}, "price": {"0": 5, "1": 7.5}},
        [{"name": "Mug", "priceCents": 500}, {"name": "Pan", "pricing": {"price": {"amount": 7.5}}}],
        {
            "edges": [
                {"node": {"title": e["name"], "priceRange": {"minVariantPrice": {"amount": e["price"]}}}}
                for e in (MUG, PAN)
            ]
        },
        "\n".join(json.dumps(each | {"items": [{"name": "Lid"}]}) for each in (MUG, PAN)),
    ],
)
def test_products_are_found_wherever_a_json_file_keeps_them(read, document):
    products = read(document).products
    assert [(product.title, product.price_at(0)) for product in products] == [("Mug", 5), ("Pan", 7.5)]


def test_variants_in_json_or_under_a_parent_row(read):
    nested = [{"name": "Tee", "variants": [{"size": "S", "price": 5, "stock": 0}, {"size": "M", "price": 6}]}]
    rows = "sku,parent sku,name,size,price,stock\nT1,T,Tee S,S,5,0\nT,,Tee,,,\nT2,T,Tee M,M,6,"
    edges = {"edges": [{"node": variant} for variant in nested[0]["variants"]]}
    for content in (nested, rows, {"edges": [{"node": {"name": "Tee", "variants": edges}}]}):
        assert read(content).variants("Tee") == [
            ({"size": "S"}, "5.00", False),
            ({"size": "M"}, "6.00", None),
        ]


@pytest.mark.parametrize("group", ["0", "7"])
def test_unrelated_rows_stay_apart_whatever_ids_they_share(read, group):
    products = read(f"id,parent id,name,price\n1,{group},Mug,5\n1,{group},Pan,7").products
    assert [(product.id, product.title) for product in products] == [("1", "Mug"), ("1~2", "Pan")]


def test_variants_are_named_by_what_their_titles_do_not_share(read):
    reading = read("item group id,name,price\nb,Boot - 41 wide fit in waxed leather,5\nb,Boot - 42,6")
    options = [each.options["variant"] for each in reading["Boot"].variants]
    assert options == ["41 wide fit in waxed leather", "42"]


def test_an_unknown_status_is_withheld_only_where_others_are_live(read):
    assert list(read("name,price,status\nMug,5,7\nPan,5,'-1\nLid,5,Active\nPot,5,Sold out").prices()) == [
        "Lid",
        "Pot",
    ]
    reading = read("name,price,state\nMug,5,new\nPan,5,chipped")
    assert (list(reading.prices()), list(reading.report.warnings)) == (["Mug", "Pan"], ["status"])


@pytest.mark.parametrize(
    ("headings", "cells", "price"),
    [
        ("price;discount", "50;10%", "45.00"),
        ("price;discount", "50;0.1", "45.00"),
        ("price;discount", "50;0", "50.00"),
        ("price;discount", "50;yes", "50.00"),
        ("price;discount", "50;10", None),
        ("Preis;Rabatt (%)", "50;12,5", "43.75"),
        ("price;discount amount", "50;10", "40.00"),
        ("price;old price;discount", "45;50;10", "45.00"),
        ("Preis inkl. 19% MwSt;Rabatt %", "50;10", "45.00"),
        ("final price;discount", "45;10%", "45.00"),
    ],
)
def test_a_discount_comes_off_once_and_is_never_guessed(read, headings, cells, price):
    reading = read(f"name;{headings}\nMug;{cells}\n")
    assert reading.prices() == {"Mug": price}
    assert ("discount" in reading.report.warnings) == (price is None)


@pytest.mark.parametrize(
    ("columns", "price"), [({"discount": ""}, "50.00"), ({"discount_percent": "discount"}, "45.00")]
)
def test_the_owner_settles_a_discount(read, columns, price):
    assert read("name,price,discount\nMug,50,10\n", columns=columns).prices() == {"Mug": price}


@pytest.mark.parametrize("more", ["", ";Nome"])
def test_a_stock_list_names_its_products_in_the_description(read, more):
    assert read(f"Código;Descrição;Preço{more}\n1;Caneca azul;9,50{more[:1]}\n").prices() == {
        "Caneca azul": "9.50"
    }


def test_a_price_inside_an_object_of_the_same_name(read):
    assert read([{"nombre": "Taza", "precio": {"precio": 6, "precioOferta": 5}}]).prices() == {"Taza": "5.00"}


def test_lists_in_a_cell_and_a_translated_title(read):
    cells = ["แก้ว", "Mug", 0, 5, "['a', 'b c']", '["https://cdn.example/1", "https://cdn.example/2"]']
    (mug,) = read(
        separated([["name_th", "name_en", "price", "sale price", "tags", "images"], cells])
    ).products
    assert (mug.title, mug.description, mug.price_at(0)) == ("แก้ว", "Mug", 5)
    assert (mug.tags, mug.image) == (("a", "b c"), "https://cdn.example/1")


def test_untracked_stock_is_not_sold_out(read):
    stock = read("name,track inventory,stock\nMug,none,0\nPan,yes,0\nLid,yes,ask").stock()
    assert stock == {"Mug": True, "Pan": False, "Lid": None}


def test_the_owner_s_columns_come_first(read):
    reading = read(
        "Thing,Price,Tag,Brand\nMug,1,5,Secret", columns={"title": "thing", "price": "Tag", "brand": ""}
    )
    assert (reading.prices(), reading["Mug"].brand) == ({"Mug": "5.00"}, "")


def test_links_are_http_or_nothing(read):
    links = [
        "/p/1",
        "p 2.html",
        "javascript:alert(1)",
        "JaVa\tscript:x//",
        "data:image/png;base64,A",
        "n/a",
        "ask us",
    ]
    text = separated([["name", "price", "url", "image"], *(["Mug", 1, link, link] for link in links)])
    products = read(text, shop_url="https://shop.example").products
    expected = ["https://shop.example/p/1", "https://shop.example/p%202.html", *[None] * 5]
    assert [product.url for product in products] == [product.image for product in products] == expected


def test_a_pattern_makes_links(read):
    (mug,) = read(
        "id,name\na/b,Café & Mug", product_url="https://shop.example/{id}/{slug}?q={title}"
    ).products
    assert mug.url == "https://shop.example/a%2Fb/cafe-mug?q=Caf%C3%A9%20%26%20Mug"


def test_a_row_whose_cells_have_moved_or_end_early_is_left_out(read):
    reading = read("name,price,stock\nMug,5,1\nPan, large,7,2\nLid,3,1\nPot,1")
    assert list(reading.prices()) == ["Mug", "Lid"]
    assert reading.report.examples[0].where == "row 3"
    assert "middle of row 5" in reading.report.incomplete


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("name,price\n", "no live products"),
        ("Thing,Price\nMug,5", "no title column among: Thing, Price. Name it with --column"),
        ("sku,price,stock,option\n1,5,2,Title\n2,6,2,Blue", "no title column"),
        ('name,price\n"Mug,5\nPan,7\n', "row 2 opens a quote"),
        ("name,price\nMug,1.250\n", "row 2: the price 1.250 could have decimals or thousands"),
        ("name,price,sale price,sale ends\nMug,5,4,01/02/2030\n", "'01/02/2030' .row 2. is unclear"),
        ('[{"name": "Mug"}, {"name": "Pa', "cut off or is not valid JSON"),
        ("<rss><item><title>Mug</title></item><item>", "cut off or is not valid XML"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a><item><title>&e;</title></item></a>', "XML entities"),
        ("[" * 1000, "nested over 40"),
        ("<a>" * 1000, "nested over 40"),
        (b"%PDF-1.7", "not a catalog"),
        (b"PK\x03\x04 cut off", "not a workbook"),
        (gzip.compress(CLEAN.encode())[:-20], "cut-off gzip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_cause(read, content, cause):
    with pytest.raises(SourceError, match=cause):
        read(content)


def test_limits_are_enforced_before_the_work(read, monkeypatch):
    monkeypatch.setattr(adapter, "MAX_PRODUCTS", 2)
    with pytest.raises(SourceError, match="limit of 2 products"):
        read(CLEAN)
    monkeypatch.setattr(source, "MAX_BYTES", 2000)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("sheet.xml", CLEAN * 9)
    monkeypatch.setattr("catalog_adapters.tables.grids.MAX_BYTES", 2000)
    for content in (CLEAN * 9, gzip.compress(CLEAN.encode() * 9), archive.getvalue()):
        with pytest.raises(SourceError, match="limit of 1 GB"):
            read(content)
