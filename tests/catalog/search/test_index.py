import gc
import secrets

import pytest

from shopmem.catalog.search import answers
from shopmem.text import fold
from tests.catalog.search.shops import COMICS, OUTDOOR, item


def test_products_come_back_whole_and_in_the_order_asked(outdoor):
    assert outdoor.index.products(["Valley Jacket", "gone", "Ambush"]) == (OUTDOOR[5], OUTDOOR[0])


@pytest.mark.parametrize(
    "url",
    [
        "https://www.shop.example/products/cat-poster/?variant=2&utm_source=x#reviews",
        "https://shop.example/th/collections/art/products/Cat-Poster",
    ],
)
def test_a_product_is_found_at_any_address_of_its_page(comics, url):
    assert comics.index.at_url(url).title == "The Cat Returns Poster"


@pytest.mark.parametrize("url", ["https://shop.example/", "https://shop.example/cart", "http://[", ""])
def test_other_pages_have_no_product(comics, url):
    assert comics.index.at_url(url) is None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("hi, got one piece in stock?", "one piece"),
        ("มีดันดาดันไหมครับ", "ดันดาดัน"),
        ("ワンピースありますか", "ワンピース"),
        ("avez-vous dandadan ?", "dandadan"),
        ("any JJK?", "jjk"),
    ],
)
def test_a_name_is_found_inside_any_text(comics, text, name):
    start, end = comics.index.names_in(text)[0]
    assert fold(text)[start:end] == name
    assert comics.index.is_name(name)


def test_the_vocabulary_and_categories(comics):
    assert [comics.index.knows(word) for word in ("Posters", "pikachu", "hello")] == [True, True, False]
    assert (comics.index.categories()[0], comics.index.count) == ("Manga", len(COMICS))


def test_an_empty_catalog_misses(shop):
    assert shop([]).search("mug").outcome == "miss"


def test_a_huge_product_is_still_found(shop):
    tags = tuple(f"{'ก' * 390}{n}" for n in range(1000))
    store = shop([item("Mug " + "x" * 100_000, description="word " * 100_000, tags=tags), item("Tall Mug")])
    assert store.search("mug").total == 2


def test_nothing_of_a_query_outlasts_its_search(comics):
    def files():
        return {file: file.read_bytes() for file in comics.folder.iterdir()}

    def ask(text):
        comics.search(text), comics.index.names_in(text), comics.index.knows(text), comics.index.is_name(text)

    before, backwards = files(), "".join(secrets.choice("bcdfghk") for _ in range(12))
    for text in ("{}", "frieren {}", "วันพีซ{}", "{} vol 3"):
        ask(text.format(backwards[::-1]))
    gc.collect()
    held = gc.get_referents(*gc.get_objects())
    held += gc.get_referents(*(each for each in held if type(each) in (dict, tuple)))  # some are not tracked
    assert [each for each in held if type(each) is str and backwards in each[::-1]] == []
    assert files() == before


def test_a_repeated_search_gives_what_a_first_one_does(shop, monkeypatch):
    asked = [
        {"words": words, **way}
        for words in ("One Piece", "one piece", "one piece 2", "frieren")
        for way in (
            {},
            {"limit": 1},
            {"offset": 1},
            {"sort": "newest"},
            {"max_price": 91},
            {"refinements": ("2",)},
            {"fill": True},
        )
    ]
    store = shop(COMICS)
    monkeypatch.setattr(answers, "MOST_KEPT", 0)
    first = [store.search(**each) for each in asked]
    for kept in (3, 100):
        monkeypatch.setattr(answers, "MOST_KEPT", kept)
        assert [store.search(**each) for each in asked * 2] == first * 2
