from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shopmem.language.pack import packs
from shopmem.language.understand import understand
from shopmem.text import fold

MESSAGES = [
    line.split("\t") for line in Path(__file__).with_name("messages.tsv").read_text("utf-8").splitlines()[1:]
]
NEEDS_SUBJECT = ("follow_up", "reference")


@pytest.mark.parametrize("language", sorted({row[0] for row in MESSAGES}))
def test_the_subject_is_wanted_exactly_when_a_message_needs_one(read, language):
    rows = [(text, label == "needs") for code, label, text in MESSAGES if code == language]
    assert [text for text, needs in rows if (read(text).intent in NEEDS_SUBJECT) != needs] == []


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Good morning", "greeting"),
        ("heyyy", "greeting"),
        ("hello from Chiang Mai!", "greeting"),
        ("I live in Chiang Mai", "other"),
        ("what's your name?", "greeting"),
        ("Thank you!", "thanks"),
        ("thanks, my parcel came", "thanks"),
        ("do you have good morning call", "search"),
        ("is your name in stock", "search"),
        ("my order came, do you have frieren?", "search"),
        ("Hi, anything new?", "follow_up"),
        ("anythign cheaper", "follow_up"),
        ("the second one", "reference"),
        ("in M?", "reference"),
        ("2番目", "reference"),
        ("a gift for my mum", "browse"),
        ("any news on my order?", "order"),
        ("which delivery service do you use", "policy"),
        ("can I return the plush?", "policy"),
        ("I want to talk to a human", "person"),
        ("what do you remember about me?", "memory"),
        ("I got a new job", "other"),
        ("qualcosa di nuovo?", "other"),
        ("есть что-то новое?", "other"),
    ],
)
def test_each_intent_is_told_from_its_neighbours(read, message, intent):
    assert read(message).intent == intent


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("¿tienen One Piece?", "es"),
        ("vocês têm One Piece?", "pt"),
        ("vous avez One Piece ?", "fr"),
        ("habt ihr One Piece", "de"),
        ("มี One Piece ไหม", "th"),
        ("do you have ดันดาดัน", "en"),
        ("海贼王はありますか", "ja"),
        ("有ダンダダン吗", "zh"),
        ("請問有One Piece嗎", "zh-TW"),
    ],
)
def test_the_words_around_a_name_decide_the_language(read, message, language):
    assert read(message, "th").language == language


@pytest.mark.parametrize("message", ["One Piece", "zzyzx", "안녕하세요", "42"])
def test_the_expected_language_holds_when_a_message_shows_none(read, message):
    assert (read(message, "th").language, read(message, "th", "de-AT").language) == ("th", "de")


@pytest.mark.parametrize(
    ("message", "low", "high"),
    [
        ("figures under $1,500.50", None, "1500.50"),
        ("figures for 2k or less", None, "2000"),
        ("figures that wont cost more than 1500", None, "1500"),
        ("figures over 1000 baht", "1000", None),
        ("Figuren zwischen 1.000 und 2.000 Euro", "1000", "2000"),
        ("figurines à moins de 19,99 €", None, "19.99"),
        ("figuras de menos de 10 mil pesos", None, "10000"),
        ("ฟิกเกอร์ไม่เกินสองพันห้าร้อย", None, "2500"),
        ("1万円以下のフィギュア", None, "10000"),
        ("三百块以内的手办", None, "300"),
        ("figures under 5 kg", None, None),
    ],
)
def test_price_limits_are_read_as_people_write_them(read, message, low, high):
    query = read(message).query
    assert (query.min_price, query.max_price) == (low and Decimal(low), high and Decimal(high))


@pytest.mark.parametrize(
    "message",
    [
        "frieren vol3",
        "third volume of frieren",
        "Frieren Band drei",
        "ฟรีเรนเล่ม3",
        "フリーレン3巻",
        "Frieren第三卷",
    ],
)
def test_a_volume_refines_the_search(read, message):
    assert read(message).query.refinements == ("3",)


@pytest.mark.parametrize("title", ["sakamoto days", "oshi no ko", "attack on titan"])
def test_a_title_that_the_shop_lacks_keeps_all_its_words(read, title):
    assert read(f"Do you have {title}?").query.words == title


def test_a_request_is_found_in_the_middle_of_a_long_message(read):
    story = "It has been a long and busy week here. " * 20
    assert read(f"{story}Do you have Frieren? {story}").query.words == "frieren"


def test_a_shop_in_a_language_without_a_pack_is_searched_by_its_own_words(read):
    assert read("у вас есть чайник?", "ru").query.words == fold("чайник")


PHRASES = [phrase for pack in packs().values() for phrase in sorted(pack.senses)[::7]]
PIECES = st.one_of(
    st.sampled_from(PHRASES),
    st.sampled_from(
        ["one piece", "ดันดาดัน", "good morning call", "3", "1.500", "2k", "$", "?", ", ", "l'", "²", "٣"]
    ),
    st.text(max_size=4),
)


@settings(max_examples=600)
@given(st.lists(PIECES, max_size=9), st.sampled_from(["", " "]), st.sampled_from(list(packs())))
def test_any_message_gets_a_reading_with_or_without_a_catalog(read, pieces, gap, language):
    message = gap.join(pieces)
    for reading in (read(message, language), understand(message, None, language)):
        assert reading.language in packs()
        assert reading.query.words or reading.intent != "search"


@given(st.sampled_from(MESSAGES), st.sampled_from([str.upper, " {} ".format, "{} 🙂".format]))
def test_case_spaces_and_emoji_change_nothing(read, row, retype):
    assert read(retype(row[2])) == read(row[2])


@pytest.mark.parametrize(
    ("message", "limit"),
    [
        ("plush, 500 max", 500),
        ("plush, my budget is 700 tops", 700),
        ("une peluche à 600 maxi", 600),
        ("do you have the phone 15 max", None),
        ("I need 12 tops", None),
        ("size 12 tops", None),
    ],
)
def test_a_limit_may_follow_its_amount(read, message, limit):
    assert read(message).query.max_price == limit


@pytest.mark.parametrize(
    ("message", "language"), [("un poster à 30 dollars max", "fr"), ("tem poster por 90 pesos?", "pt")]
)
def test_words_that_languages_share_do_not_hide_the_one_that_differs(read, message, language):
    assert (read(message).language, read(message).query.words) == (language, "poster")


@pytest.mark.parametrize("word", ["bijoux", "schmuck", "joyas", "joias", "ジュエリー", "首饰", "เครื่องประดับ"])
def test_jewelry_is_a_kind_of_product_in_every_language(word):
    assert ("kind", "jewelry") in {pack.senses.get(fold(word)) for pack in packs().values()}


@pytest.mark.parametrize(
    "message",
    [
        "I already bought the cheaper one, thanks",
        "I've already got the newest",
        "we ended up getting the cheapest",
        "al final me llevé el más barato",
        "acabei levando o mais barato",
        "ซื้ออันที่ถูกกว่าไปแล้ว ขอบคุณ",
        "ซื้อเล่มล่าสุดมาแล้ว",
    ],
)
def test_a_past_purchase_asks_for_nothing(read, message):
    assert read(message).intent in ("thanks", "other")
    assert not read(message).query.words


@pytest.mark.parametrize(
    "message",
    [
        "I've already got that one, anything newer?",
        "ซื้อเล่มแรกไปแล้ว มีเล่มใหม่ไหม",
        "เล่มใหม่มาแล้วหรือยัง",
        "ซื้อเล่มแรกไปแล้วอยากได้เล่มต่อไป",
    ],
)
def test_a_request_beside_the_past_is_still_a_follow_up(read, message):
    assert read(message).intent == "follow_up"
