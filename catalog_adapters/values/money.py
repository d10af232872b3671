"""Prices and currencies. A price that is in doubt is unknown or refused, never guessed."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.values.words import data, says, split, words

NUMBER = re.compile(r"\d+(?:[ '’]\d{3}(?!\d))*(?:[.,]\d+)*(?:[eE]\+?\d\d?(?!\d))?|(?<![\w.])[.,]\d+")
WELL_FORMED = re.compile(r"\d*(?:\.\d+)?(?:[eE]\+?\d+)?|\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
RANGE = re.compile(r"[^\d]{0,5}(?:[-–—~〜]|\bto\b)[^\d]{0,5}")
SIGN = re.compile(r"[A-Za-z]{0,2}[$¥]|[^\W\d_]+|\S")
PER_UNIT = re.compile(r"\s*(?:/|\bper\b).*|\(.*\d.*\)$")
BARE = re.compile(r"[0-9]{1,12}(?:\.(?:[0-9]{1,2}|[0-9]{4,9}))?")
# Before the number: a minus, a spreadsheet's error such as #DIV/0!, or a sentence.
NOT_A_PRICE = re.compile(r"[-−(#=]|^Err|\b(?:call|tel|phone)\b|(?:\w+\W+){3}", re.I)
ARABIC_MARKS = str.maketrans("٫٬", ".,")
SWAP_MARKS = str.maketrans(".,", ",.")
LARGEST = 10**13


@dataclass(frozen=True, slots=True)
class Written:
    """A price as it stands in a cell."""

    digits: str
    mark: str | None  # the decimal mark, if this cell alone settles it
    times: int
    currency: str | None


@lru_cache(maxsize=8192)
def written(cell: str) -> Written | None:
    if BARE.fullmatch(cell):  # nearly every cell
        return Written(cell, "." if "." in cell else None, 1, None)
    text = unicodedata.normalize("NFKC", cell[:100]).translate(ARABIC_MARKS)
    if says(text, "free"):
        return Written("0", None, 1, None)
    if NUMBER.search(text.partition("/")[0]) and not re.search(r"\d/\d", text):
        text = PER_UNIT.sub("", text)
    numbers = list(NUMBER.finditer(text))
    is_range = len(numbers) == 2 and RANGE.fullmatch(text[numbers[0].end() : numbers[1].start()])
    if not (len(numbers) == 1 or is_range) or "%" in text or NOT_A_PRICE.search(text[: numbers[0].start()]):
        return None
    digits, rest = re.sub("[ '’]", "", numbers[0][0]), text[numbers[0].end() :].strip().lower()
    times = next((size for word, size in _multipliers() if re.match(rf"{word}(?![a-zč])", rest)), 1)
    return Written(digits, _decimal_mark(digits), times, currency_in(text))


def _decimal_mark(digits: str) -> str | None:
    marks = re.findall("[.,]", digits)
    if not marks or EITHER_WAY.fullmatch(digits):
        return None
    repeated = len(marks) > 1 and len(set(marks)) == 1
    return str(marks[-1].translate(SWAP_MARKS) if repeated else marks[-1])


@cache
def _multipliers() -> list[tuple[str, int]]:
    return [(word, int(size)) for size, listed in data()["multipliers"].items() for word in split(listed)]


@cache
def _signs() -> dict[str, str]:
    return {sign.lower(): code for code, listed in data()["currencies"].items() for sign in split(listed)}


@lru_cache(maxsize=1024)
def currency_in(text: str) -> str | None:
    """The currency that a cell or a heading names, by its code or by a sign that only it has."""
    return next(filter(None, map(_currency, SIGN.findall(text))), None)


@lru_cache(maxsize=256)
def _currency(sign: str) -> str | None:
    if sign.lower() in _signs() or not re.fullmatch("[A-Za-z]{3}", sign):
        return _signs().get(sign.lower())
    from babel.numbers import is_currency

    everyday_word = not sign.isupper() and sign.lower() in ("all", "top", "try", "cup", "pen", "gel", "mop")
    return sign.upper() if is_currency(sign.upper()) and not everyday_word else None


def decimals(currency: str | None) -> int:
    code = (currency or "").lower()
    return 0 if code in words("no_decimals") else 3 if code in words("three_decimals") else 2


@lru_cache(maxsize=8192)
def amount(digits: str, mark: str, times: int, currency: str | None) -> Decimal | None:
    """With the currency's usual decimals, so that 95, 95.0 and 95,00 give one result."""
    digits = digits.translate(SWAP_MARKS) if mark == "," else digits
    if not digits or not WELL_FORMED.fullmatch(digits):
        return None
    value = Decimal(digits.replace(",", "")) * times
    if value >= LARGEST:
        return None
    value = round(value, 6).normalize()  # spreadsheets leave 19.989999999999998
    usual = round(value, decimals(currency))
    return usual if usual == value else value


def exact(value: object, currency: str | None, minor_units: int = 0) -> Decimal | None:
    """A price from an API, which has no separators but the decimal point."""
    if not re.fullmatch(r"\d{1,20}(\.\d{1,20})?", text := str(value).strip()):
        return None
    return amount(f"{Decimal(text).scaleb(-minor_units):f}", ".", 1, currency)


class Prices:
    """Reads one file's prices. It is shown them all first, because only the rest can tell what 1.250 is."""

    def __init__(self, source: Source, usual_mark: str | None) -> None:
        self._source, self._usual_mark = source, usual_mark
        self._marks: set[str] = set()
        self._has_whole_numbers = False

    def observe(self, cell: str) -> None:
        if price := written(cell):
            if price.mark:
                self._marks.add(price.mark)
            elif price.digits.isdigit() and price.digits.strip("0"):
                self._has_whole_numbers = True

    def read(self, cell: str, currency: str | None, where: str) -> Decimal | None:
        if not cell:
            return None
        value = None
        if price := written(cell):
            mark = "." if price.digits.isdigit() else price.mark or self._settle(price, currency, where)
            value = amount(price.digits, mark, price.times, currency)
        if value is None and not says(cell, "nothing"):
            self._source.report.warn(
                "price", f"Prices such as {cell[:40]!r} ({where}) are unclear, so not shown."
            )
        return value

    def _settle(self, price: Written, currency: str | None, where: str) -> str:
        as_decimal = price.digits[-4]
        as_thousands = as_decimal.translate(SWAP_MARKS)
        if self._source.decimal_mark:
            return self._source.decimal_mark
        if price.times > 1:
            return as_decimal
        if len(self._marks) == 1 and (as_decimal not in self._marks or decimals(currency)):
            return next(iter(self._marks))
        if decimals(currency) != 2:
            return as_decimal if decimals(currency) else as_thousands
        if not self._marks and self._usual_mark:
            return self._usual_mark
        if not self._marks and (self._has_whole_numbers or as_decimal == ","):
            self._source.report.warn(
                "mark", f"In prices such as {price.digits} ({where}), {as_decimal!r} marks thousands."
            )
            return as_thousands
        raise SourceError(
            f"{self._source.name}, {where}: the price {price.digits} could have decimals or thousands; "
            'pass --decimal-mark, or set decimal_mark = "." or "," in the catalog\'s config.'
        )
