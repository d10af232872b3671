"""Whole turns with the built-in responder: what is searched, shown, said and remembered."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shopmem.language.pack import packs
from shopmem.times import DAY, HOUR


@pytest.mark.parametrize(
    ("message", "title"),
    [
        ("hiya do u guys have dandadan", "DAN DA DAN Vol. 1"),
        ("my nephew loves pikachu, got a plushie?", "Pokémon Pikachu Plush"),
        ("not one piece, frieren", "Frieren Vol. 1"),
        ("looking for the wanted posters", "One Piece Wanted Poster Set"),
        ("มีหนังสือระบายสีไหมคะ", "หนังสือระบายสี"),
        ("je cherche la figurine d'Anya", "SPY x FAMILY Anya Figure"),
        ("tem chaveiro de dandadan?", "DAN DA DAN Acrylic Keychain"),
        ("我想看看海贼王的手办", "One Piece Luffy Gear 5 Figure"),
        ("he's really into pokemon", "Pokémon Pikachu Plush"),
        ("je préfère un porte-clés dandadan", "DAN DA DAN Acrylic Keychain"),
        ("got the comic Good Morning Call?", "Good Morning Call Vol. 1"),
        ("I devour Frieren", "Frieren Vol. 1"),
        ("ich verschlinge Frieren", "Frieren Vol. 1"),
        ("z'auriez frieren ?", "Frieren Vol. 1"),
        ("Frieren置いてる？", "Frieren Vol. 1"),
        ("เอิ่ม Frieren ด้วยค่ะ", "Frieren Vol. 1"),
        ("Frieren咋卖", "Frieren Vol. 1"),
        ("any chance of the comic Your Name", "Your Name Vol. 1"),
        ("I'm packing a plush and ran out of goggles", "Greta Goggles"),
        ("avete Frieren?", "Frieren Vol. 1"),
        ("Frieren 있어요?", "Frieren Vol. 1"),
    ],
)
def test_natural_wording_finds_the_product(shopper, message, title):
    assert (shopper.say(message).outcome, shopper.titles[0]) == ("matched", title)


@pytest.mark.parametrize(
    "message",
    ["a naruto figure", "do you have sleeping bags", "anything new for naruto?", "ナルトの新刊ある？"],
)
def test_a_product_that_is_not_sold_neither_matches_nor_uses_the_subject(shopper, message):
    shopper.say("Frieren")
    turn = shopper.say(message)
    assert (turn.outcome != "matched", turn.hint, shopper.subject) == (True, "withheld", "Frieren")


@pytest.mark.parametrize("message", ["frieren surfboard", "I devour frieren noodles", "un surf frieren"])
def test_an_unknown_word_that_may_be_the_product_is_not_dropped(shopper, message):
    assert (shopper.say(message).outcome != "matched", shopper.subject) == (True, None)


@pytest.mark.parametrize(
    "message",
    [
        "I'm Greta and I need goggles",
        "this is greta any goggles?",
        "Greta here, do you have goggles",
        "goggles for my niece Greta",
        "me llamo Greta busco goggles",
        "Gretaと申します。gogglesはありますか",
        "goggles please, greta@example.com",
    ],
)
def test_a_name_stays_out_of_the_subject_even_if_a_product_has_it(shopper, message):
    shopper.say(message)
    assert shopper.subject == "Goggles"


@settings(max_examples=40)
@given(st.from_regex(r"\+?[0-9]{3}[- ]?[0-9]{3}[- ]?[0-9]{4}", fullmatch=True), st.booleans())
def test_a_phone_number_neither_spoils_a_search_nor_enters_its_subject(enter, number, first):
    shopper = enter()
    shopper.say(f"{number} do you have frieren" if first else f"do you have frieren {number}")
    assert shopper.subject == "Frieren"


def test_a_follow_up_after_a_miss_is_about_the_miss_until_the_visit_ends(shopper):
    shopper.say("Frieren")
    shopper.say("do you have naruto")
    assert (shopper.say("is it in stock?").outcome, shopper.titles) == ("miss", [])
    shopper.clock.skip(HOUR)
    assert (shopper.say("is it in stock?").hint, shopper.titles[0]) == ("used", "Frieren Vol. 1")


def test_an_open_product_page_comes_before_the_subject(shopper):
    shopper.say("Frieren")
    turn = shopper.say("how much is it?", page="https://shop.example/products/X1")
    assert (turn.reply, turn.hint) == ("Greta Goggles is THB\xa0900.50.", "withheld")


def test_positions_and_more_go_by_the_list_that_was_shown(shopper):
    shopper.say("frieren manga")
    listed = shopper.titles
    shopper.say("the second one")
    assert shopper.titles == listed[1:2]
    shopper.say("and the third one?")
    assert shopper.titles == listed[2:3]
    shopper.say("show me more")
    assert shopper.titles
    assert not {*shopper.titles} & {*listed}


def test_several_cards_each_get_a_line(shopper):
    shopper.say("goggles")
    lines = shopper.say("how much are they?").reply.splitlines()
    assert sorted(lines) == ["Greta Goggles is THB\xa0900.50.", "Summit Goggles is THB\xa0700."]


@pytest.mark.parametrize(
    ("message", "places"), [("compare the first two", [0, 1]), ("the first or the third?", [0, 2])]
)
def test_several_cards_can_be_pointed_at(shopper, message, places):
    shopper.say("frieren manga")
    listed = shopper.titles
    shopper.say(message)
    assert shopper.titles == [listed[n] for n in places]


def test_a_feature_is_looked_for_in_the_card_and_starts_no_search(shopper):
    shopper.say("frieren vol 2")
    assert shopper.say("is it paperback?").reply == "Frieren Vol. 2: Paperback, Thai edition."
    assert shopper.say("is it waterproof?").reply == packs()["en"].say("not_described")
    assert shopper.say("how much is it?").reply.startswith("Frieren Vol. 2 is")
    shopper.clock.skip(HOUR)
    assert shopper.say("is it paperback?").hint != "used"


def test_next_moves_on_one_volume(shopper):
    shopper.say("one piece vol 3")
    shopper.say("and the next one?")
    assert (shopper.titles, shopper.subject) == (["One Piece Vol. 4"], "One Piece")


def test_a_size_is_answered_from_the_variants(shopper):
    shopper.say("blue lock t-shirt")
    assert "Blue Lock T-Shirt (M)" in shopper.say("in M?").reply
    assert shopper.say("in XXL?").reply.startswith("I don't see Blue Lock T-Shirt in XXL.")


def test_a_pronoun_joins_new_words_to_the_subject(shopper):
    shopper.say("Frieren")
    shopper.clock.skip(2 * DAY)
    assert (shopper.say("is there an art book of it?").hint, shopper.titles) == ("used", ["Frieren Art Book"])


def test_a_budget_that_nothing_fits_names_the_cheapest_and_is_then_dropped(shopper):
    turn = shopper.say("goggles under 100")
    assert turn.reply == "There's nothing at that price. The cheapest is Summit Goggles, at THB\xa0700."
    assert shopper.say("the most expensive?").reply.startswith("The most expensive is Greta Goggles")


def test_products_without_dates_are_not_called_new(shopper):
    shopper.say("goggles")
    assert shopper.say("anything new?").reply == packs()["en"].say("undated")


def test_a_conversation_keeps_its_language_through_a_bare_name(shopper):
    shopper.say("bonjour")
    assert shopper.say("One Piece").language == "fr"


@pytest.mark.parametrize(
    "message",
    ["how much is shipping", "¿cuánto cuesta el envío?", "送料はいくら", "运费多少", "Versandkosten?"],
)
def test_a_policy_is_found_from_any_language(shopper, message):
    assert "45 baht" in shopper.say(message).reply


def test_a_search_and_a_policy_question_are_both_answered(shopper):
    assert "45 baht" in shopper.say("do you have frieren and how much is delivery").reply
    assert shopper.subject == "Frieren"


def test_a_policy_that_the_shop_has_not_written_is_not_invented(shopper):
    turn = shopper.say("is there a warranty on items?")
    assert (turn.reply, turn.links[0].label) == (packs()["en"].say("no_policy"), "Contact us")


def test_orders_and_people_get_the_shops_links(shopper):
    assert shopper.say("where is my order").links[0].url == "https://shop.example/orders"
    assert shopper.say("quiero hablar con una persona").links[0].url == "https://shop.example/contact"


def test_a_shopper_who_asks_what_is_kept_gets_the_real_clocks(shopper):
    shopper.say("Frieren")
    reply = shopper.say("what do you store about me?").reply
    assert ("24 hours" in reply, "30 days" in reply, "Frieren" in reply) == (True, True, False)


@pytest.mark.parametrize("message", ["hello", "a gift for my mum", "do you sell kayaks", "help"])
@pytest.mark.parametrize("search", ["plush", "มีตุ๊กตาไหม"])
def test_no_reply_or_suggestion_hints_at_the_subject(shopper, search, message):
    shopper.say(search)
    shopper.clock.skip(2 * DAY)
    turn = shopper.say(message)
    assert "plush" not in " ".join([turn.reply, *turn.suggestions]).lower()


@pytest.mark.parametrize("code", packs())
def test_every_category_that_is_offered_can_be_found(enter, code):
    offers = enter().say(packs()[code].tables["suggestions"]["browse"], locale=code).suggestions
    assert [enter().say(offer).outcome for offer in offers] == ["matched"] * 3


STEPS = [
    "frieren",
    "goggles",
    "blue lock t-shirt",
    "naruto",
    "the last one",
    "the fifth one",
    "in red?",
    "cheaper",
]
STEPS += ["more", "next one", "vol 99", "under 5", "is it on sale?", "what sizes?", "tell me more", "hello"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(STEPS), max_size=7))
def test_only_a_matched_search_changes_the_subject(enter, messages):
    shopper = enter()
    for message in messages:
        before, turn = shopper.subject, shopper.say(message)
        assert turn.reply
        assert shopper.subject == before or (turn.intent, turn.outcome) == ("search", "matched")
