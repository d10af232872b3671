"""Only what the shop carries is a match."""

import pytest

from tests.catalog.search.shops import item, sized


@pytest.mark.parametrize(
    "typed",
    [
        "olive tree",
        "white bread",
        "playstation",
        "boxing day",
        "arctic fox",
        "",
        "?!",
        "for",
        "0812345678",
    ],
)
def test_a_shared_word_or_a_near_spelling_is_a_miss(hardware, typed):
    results = hardware.search(typed)
    assert (results.outcome, results.products, results.subject) == ("miss", (), None)


def test_the_name_of_a_shade_does_not_make_a_paint_an_oil(hardware):
    results = hardware.search("olive oil")
    assert results.outcome != "matched"
    assert not [product for product in results.products if "Paint" in product.title]
    assert hardware.search("olive oil paint").outcome == "matched"


@pytest.mark.parametrize("typed", ["cat food", "blue jeans", "door lock", "one punch man", "family tree"])
def test_a_word_of_a_series_name_is_not_the_series(comics, typed):
    assert comics.search(typed).outcome == "miss"


@pytest.mark.parametrize("typed", ["jeans", "camera", "goat"])
def test_a_mention_in_a_description_is_a_miss(outdoor, typed):
    assert outdoor.search(typed).outcome == "miss"


@pytest.mark.parametrize(
    ("typed", "closest"),
    [
        ("naruto poster", "The Cat Returns Poster"),
        ("frieren box set", "Demon Slayer Box Set"),
        ("frieren keychain", "Frieren Vol. 1"),
    ],
)
def test_the_right_kind_or_the_right_name_alone_is_partial(comics, typed, closest):
    results = comics.search(typed)
    assert (results.outcome, results.products[0].title, results.subject) == ("partial", closest, None)


@pytest.mark.parametrize("typed", ["boxing gloves", "breeza x900", "makita hammer drill"])
def test_another_sort_model_or_brand_is_partial(hardware, typed):
    assert hardware.search(typed).outcome == "partial"


def test_a_title_may_lack_a_word_that_describes_many_kinds_of_thing(hardware):
    assert hardware.search("cordless hammer drill").subject == "Hammer Drill"
    assert hardware.search("titanium hammer drill").outcome == "partial"


def test_a_list_of_results_is_filled_with_near_misses_for_any_outcome(hardware):
    assert hardware.titles("drill bit") == ["Torva Titanium Drill Bit"]
    filled = hardware.titles("drill bit", fill=True)
    assert (filled[0], len(filled), len(set(filled))) == ("Torva Titanium Drill Bit", 3, 3)
    missed = hardware.search("white bread", fill=True)
    assert (missed.outcome, missed.products[0].title) == ("miss", "8 ft. PVC White Bead Moulding")


@pytest.mark.parametrize(
    ("typed", "subject"), [("red jacket", "Jacket"), ("nordal snowboard", "Nordal Snowboards")]
)
def test_a_subject_has_no_colour(outdoor, typed, subject):
    assert outdoor.search(typed).subject == subject


def test_a_subject_has_no_size_and_nothing_typed_beside_the_search(hardware, comics):
    assert hardware.search("3/4 in copper pipe").subject == "Copper Pipe"
    assert comics.search("blue lock 2").subject == "Blue Lock"
    assert "081" not in (comics.search("frieren 0812345678").subject or "")


def test_the_number_after_a_name_has_to_be_the_same(shop):
    store = shop([item("Fonex 16 Pro", description="A phone. It has 12 cores."), item("12 in. Ruler")])
    assert [store.search(typed).outcome for typed in ("fonex 16", "fonex 12")] == ["matched", "partial"]


@pytest.mark.parametrize(
    "typed", ["1" * 150 + "q", "1x" * 90 + "q", "1in" * 60 + "q", "a" * 2000, "กา" * 1000]
)
def test_a_long_run_of_one_pattern_is_a_miss(comics, typed):
    assert comics.search(typed).outcome == "miss"


def test_a_kind_that_a_large_shop_barely_has_is_not_offered_as_the_closest(shop):
    store = shop([item("Rubber O-Ring"), *(item(f"Steel {n} mm Bolt") for n in range(1200))])
    assert [store.search(typed).outcome for typed in ("wedding ring", "brass bolt")] == ["miss", "partial"]


def test_the_kind_may_stand_before_of(shop):
    store = shop([item("Commander Fiona's Kilt of Kazan"), item("The Old Cult of Kazan Woollen Beanie")])
    assert [store.search(typed).subject for typed in ("kilts", "beanie")] == ["Kilt", "Beanie"]


@pytest.mark.parametrize("heading", ["CERDO - ", "Cerdo- ", "OFERTA | La Granja: "])
def test_the_kind_follows_a_category_brand_or_banner_that_heads_the_title(shop, heading):
    bacon = item(f"{heading}Tocino ahumado en rebanadas finas 250 gr", category="Cerdo", brand="La Granja")
    assert shop([bacon], language="es").search("tocino").subject == "Tocino"


def test_other_words_after_a_dash_are_only_close(shop):
    scarf = item("Scarf - Honey", category="Scarves", variants=sized("Honey", M=True))
    store = shop([scarf, item("PORK - Bacon, sliced")])
    assert [store.search(typed).outcome for typed in ("honey", "bacon")] == ["partial", "partial"]


def test_a_subject_keeps_a_number_only_with_the_name_that_it_follows(shop):
    store = shop([item("Podz Pro 3", tags=("Earphones",))])
    assert [store.search(typed).subject for typed in ("podz pro 3", "earphones 3")] == [
        "Podz Pro 3",
        "Earphones",
    ]


@pytest.mark.parametrize("name", ["怪獣8号", "ไคจูหมายเลข 8", "Monstruo 8"])
def test_a_subject_keeps_the_number_of_a_name_in_a_tag(shop, name):
    store = shop([item("Kaiju No. 8 Vol. 2", category="Manga", tags=(name,))])
    assert [store.search(typed).subject for typed in (name, f"{name} vol 2")] == [name, name]
    assert store.search(f"manga {name}").subject == f"Manga {name}"


def test_a_bare_number_has_to_be_the_products_own(shop):
    store = shop([item("Podz Pro 3", tags=("Earphones",), description="Plays for 6 hours.")])
    assert [store.search(f"earphones {n}").outcome for n in (3, 6, 7)] == ["matched", "partial", "partial"]


def test_a_thai_syllable_inside_other_words_is_no_match(shop):
    necklace = item("สร้อยคอทองแท้ น้ำหนัก 1 สลึง ลายโซ่")
    store = shop(
        [
            necklace,
            item("ชุดว่ายน้ำผู้หญิงแขนยาว Marea", tags=("ว่ายน้ำ",)),
            item("อาหารแมว Purra Indoor Adult 10 kg", tags=("อาหารแมว",)),
        ]
    )
    assert [store.search(typed).outcome == "matched" for typed in ("น้ำ", "ว่ายน้ำ", "แมว")] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("typed", "subject"),
    [
        ("green jacket", "Jacket"),
        ("black peak harness", "Black Peak Harness"),
        ("red harness", "Harness"),
        ("green tea", "Green Tea"),
    ],
)
def test_a_colour_in_a_title_stays_only_as_part_of_a_name(shop, typed, subject):
    harness = item("Black Peak Harness Red", brand="Black Peak")
    assert (
        shop([item("Olive Green Jacket"), harness, item("Loose Green Tea")]).search(typed).subject == subject
    )
