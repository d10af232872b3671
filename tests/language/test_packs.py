from decimal import Decimal
from string import Formatter

import pytest

from shopmem.language.formats import duration, money
from shopmem.language.pack import expand, pack_for, packs
from shopmem.language.roles import PLAIN
from shopmem.times import HOUR

ENGLISH = packs()["en"].tables
each_pack = pytest.mark.parametrize("pack", packs().values(), ids=packs())


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_eight_languages_are_spoken():
    assert set(packs()) >= {"en", "th", "ja", "zh", "es", "de", "fr", "pt"}


@each_pack
def test_a_pack_lists_words_for_every_role_and_topic(pack):
    assert set(pack.tables["words"]) == PLAIN
    assert set(pack.tables["topic"]) == set(pack.tables["headings"]) == set(ENGLISH["topic"])
    assert set(pack.tables["kind"]) | set(pack.tables["colour"]) <= {*ENGLISH["kind"], *ENGLISH["colour"]}
    assert {role for role, words in pack.tables["words"].items() if not words} <= {"not", "dismiss", "loose"}
    assert pack.tables["negations"]
    assert set(pack.endings) <= {"loose", "filler"}


@each_pack
@pytest.mark.parametrize("table", ["replies", "suggestions", "links"])
def test_a_pack_has_every_sentence_with_the_same_blanks(pack, table):
    blanks = {key: fields(text) for key, text in pack.tables[table].items()}
    assert blanks == {key: fields(text) for key, text in ENGLISH[table].items()}


@each_pack
def test_each_phrase_is_well_formed_and_has_one_meaning(pack):
    entries = [(phrase, sense) for sense, text in pack.entries() for phrase in expand(text)]
    assert [phrase for phrase, _ in entries if {*"()|"} & {*phrase}] == []
    assert [(phrase, sense) for phrase, sense in entries if pack.senses[phrase] != sense] == []


@each_pack
def test_a_tapped_suggestion_is_understood_in_its_own_language(pack, read):
    said = {
        key: read(text.format(category="Plush"), locale=pack.code)
        for key, text in pack.tables["suggestions"].items()
    }
    assert {reading.language for reading in said.values()} == {pack.code}
    assert {said[key].intent for key in ("newest", "cheapest", "more", "stock")} == {"follow_up"}
    assert (said["newest"].query.sort, said["cheapest"].query.sort) == ("newest", "cheapest")
    assert (said["more"].step, said["stock"].query.in_stock, said["browse"].intent) == (
        "more",
        True,
        "browse",
    )
    assert (said["category"].intent, said["category"].query.words) == ("search", "plush")


def test_choices_may_be_empty_or_nested():
    assert set(expand("(do|) you, ch(er|(e|è)re)")) == {"do you", "you", "cher", "chere", "chère"}


@pytest.mark.parametrize(
    ("locale", "code"), [("pt-BR", "pt"), ("zh_Hant_HK", "zh-TW"), ("zh-CN", "zh"), ("ko", "en"), ("", "en")]
)
def test_a_locale_finds_its_pack(locale, code):
    assert pack_for(locale).code == code


@pytest.mark.parametrize(
    ("amount", "currency", "code", "text"),
    [
        ("1299.50", "USD", "en", "$1,299.50"),
        ("1299.5", "EUR", "de", "1.299,50 €"),
        ("95.00", "THB", "th", "฿95"),
        ("95.00", "THB", "en", "THB 95"),
        ("1299.90", "BRL", "pt", "R$ 1.299,90"),
        ("1200", "JPY", "ja", "￥1,200"),
        ("1.255", "USD", "en", "$1.255"),
        ("1200.5", None, "de", "1.200,5"),
    ],
)
def test_prices_are_written_as_the_language_writes_them(amount, currency, code, text):
    assert money(Decimal(amount), currency, packs()[code]).replace("\xa0", " ") == text


def test_a_promised_time_is_not_rounded():
    assert duration(36 * HOUR, packs()["en"]) == "36 hours"
