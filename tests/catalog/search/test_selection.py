"""Refinements, filters and sorts, which apply among true matches only."""

from decimal import Decimal

from catalog_adapters import Variant
from tests.catalog.search.shops import DAY, NOW, item


def test_a_series_starts_at_its_first_volume_and_pages_without_repeats(comics):
    pages = [comics.titles("dandadan", offset=offset) for offset in (0, 4, 8, 12)]
    assert [title for page in pages for title in page] == [f"DAN DA DAN Vol. {n}" for n in range(1, 13)]
    assert comics.search("dandadan").total == 12


def test_a_volume_is_not_a_number_in_the_name(comics):
    assert comics.titles("dandadan", refinements=("1",)) == ["DAN DA DAN Vol. 1"]
    assert comics.titles("ดันดาดันเล่ม11") == ["DAN DA DAN Vol. 11"]
    assert comics.titles("kaiju no 8 vol 2") == ["Kaiju No. 8 Vol. 2"]


def test_a_refinement_that_nothing_fits_is_dropped_and_reported(comics):
    for results in (comics.search("frieren", refinements=("40",)), comics.search("frieren 40")):
        assert (results.outcome, results.relaxed, results.total) == ("matched", True, 2)


def test_sizes_and_colours_are_found_in_any_spelling(outdoor):
    assert outdoor.titles("jacket", refinements=("S",)) == ["Summit Jacket"]
    assert outdoor.titles("jacket", refinements=("gray", "m")) == ["Valley Jacket"]


def test_in_stock_means_the_size_asked_for(outdoor):
    assert outdoor.titles("jacket", refinements=("M",), in_stock=True) == ["Valley Jacket"]


def test_the_cheapest_is_of_the_kind_asked_for(outdoor, hardware):
    assert outdoor.titles("snowboard", sort="cheapest") == ["Daily", "Ambush"]
    assert hardware.titles("drill", sort="cheapest")[0] == "Torva 12-Volt Hammer Drill"


def test_a_price_limit_brings_in_no_other_kind(outdoor):
    assert outdoor.titles("snowboard", max_price=Decimal(300)) == ["Daily"]
    assert outdoor.titles("snowboard", min_price=Decimal(301)) == ["Ambush"]
    results = outdoor.search("snowboard", max_price=Decimal(200))
    assert (results.relaxed, {product.title for product in results.products}) == (True, {"Daily", "Ambush"})


def test_a_budget_that_buys_only_accessories_is_no_match(hardware):
    cheapest = hardware.search("drill", sort="cheapest").products[0].variants[0].price
    assert hardware.search("drill", max_price=cheapest).outcome == "matched"
    results = hardware.search("drill", max_price=cheapest - 1)
    assert (results.outcome, results.subject) == ("partial", None)
    assert all("Bit" in product.title for product in results.products)


def test_newest_goes_by_date_and_says_whether_dates_differ(comics, outdoor):
    newest = comics.search("dandadan", sort="newest")
    assert (newest.products[0].title, newest.dated) == ("DAN DA DAN Vol. 12", True)
    assert not outdoor.search("jacket", sort="newest").dated


def test_in_stock_comes_first_among_equals_however_many_are_sold_out(shop):
    store = shop([item("Clay Mug", id=str(n), stock=n == 70) for n in range(100)])
    for sort in ("relevance", "cheapest", "newest"):
        assert store.search("mug", sort=sort).products[0].id == "70"
    assert store.search("mug", in_stock=True).total == 1


def test_a_sort_sees_every_match_and_puts_unknown_prices_last(shop):
    store = shop([item("Mug", None), *(item(f"Tall Glazed Mug {n}", 500 - n) for n in range(200))])
    assert store.titles("mug", sort="cheapest")[0] == "Tall Glazed Mug 199"
    assert store.titles("mug", sort="dearest")[0] == "Tall Glazed Mug 0"
    assert store.titles("mug", sort="cheapest", offset=200) == ["Mug"]


def test_a_sale_starts_and_ends_without_a_sync(shop):
    sale = Variant(price=Decimal(30), sale_price=Decimal(5), sale_starts=NOW + DAY, sale_ends=NOW + 2 * DAY)
    store = shop([item("Red Mug", variants=(sale,)), item("Blue Mug", 10)])
    days = [NOW, NOW + DAY, NOW + 2 * DAY]
    assert [store.titles("mug", sort="cheapest", now=day)[0] for day in days] == [
        "Blue Mug",
        "Red Mug",
        "Blue Mug",
    ]
    assert [store.search("mug", max_price=Decimal(10), now=day).total for day in days] == [1, 2, 1]


def test_sorts_and_filters_see_the_products_that_a_plain_search_counts(shop):
    lodge = item("Lodge", 20, "Womens", tags=("Shirts",))
    store = shop([item("Swing Shirt", 46, "Womens", tags=("Shirts",)), lodge, item("Shirt Stud Box", 5)])
    asked = [{}, {"sort": "cheapest"}, {"sort": "newest"}, {"max_price": Decimal(50)}, {"in_stock": True}]
    assert [store.search("shirt", **each).total for each in asked] == [3] * 5
    pages = [store.titles("shirt", sort="cheapest", limit=1, offset=offset) for offset in range(4)]
    assert pages == [["Lodge"], ["Swing Shirt"], ["Shirt Stud Box"], []]
