from datetime import datetime
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from catalog_adapters import Source
from catalog_adapters.values.dates import Dates
from catalog_adapters.values.money import Prices
from catalog_adapters.values.words import in_stock


def price(cell, *others, currency=None):
    prices = Prices(Source("catalog"), None)
    for each in (cell, *others):
        prices.observe(each)
    return prices.read(cell, currency, "row 2")


@given(
    cents=st.integers(0, 10**10),
    locale=st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "pt_BR", "sv_SE", "ru_RU", "th_TH"]),
    currency=st.sampled_from(["EUR", "USD", "THB", "CHF"]),
)
def test_a_price_survives_any_locale_s_way_of_writing_it(cents, locale, currency):
    amount = Decimal(cents) / 100
    assert price(format_currency(amount, currency, locale=locale)) == amount


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("from $5", 5),
        ("5 - 9 €", 5),
        ("4.50 / 100 g", 4.5),
        ("１２８元", 128),
        ("1.2万", 12000),
        ("Free", 0),
        ("Rs. 99", 99),
    ],
)
def test_prices_as_people_type_them(cell, expected):
    assert price(cell) == expected


@pytest.mark.parametrize(
    "cell",
    [
        "#DIV/0!",
        "Err:502",
        "=B2",
        "-5",
        "20%",
        "2 for 5",
        "13.990 ; 8990",
        "Call 5551234",
        "ask at the desk 3",
        "1/2/2025",
    ],
)
def test_what_only_holds_a_number_is_not_a_price(cell):
    assert price(cell) is None


def test_the_rest_of_the_file_or_the_currency_settles_a_doubtful_mark():
    assert price("1.250", "9,50") == price("1.250", currency="VND") == price("1,250", "9.50") == 1250
    assert price("1.250", "9.50") == price("1.250", currency="KWD") == 1.25


@pytest.mark.parametrize(
    "cells",
    [
        ["2025-02-03"],
        ["03/02/2025", "28/02/2025"],
        ["2/3/25", "2/28/25"],
        ["3.2.2025"],
        ["45691"],
        ["2025年2月3日"],
        ["2568-02-03"],
        ["3 Feb 2025"],
    ],
)
def test_dates_as_people_and_spreadsheets_write_them(cells):
    dates = Dates(Source("catalog"), None)
    for cell in cells:
        dates.observe(cell)
    assert dates.created(cells[0], "row 2") == datetime.fromisoformat("2025-02-03T00:00Z").timestamp()


def test_only_a_clear_no_is_sold_out():
    assert {in_stock(cell) for cell in ("0", "-2", "0.0", "FALSE", "Sold out", "สินค้าหมด")} == {False}
    assert {in_stock(cell) for cell in ("3", "10+", "5 pcs", "https://schema.org/InStock", "有货")} == {True}
    assert {in_stock(cell) for cell in ("", "-", "ask", "#N/A", "2-3 days")} == {None}
