"""Prices, lists and lengths of time as a language writes them. Babel loads when a reply first needs it."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from shopmem.language.pack import Pack
from shopmem.times import DAY, HOUR, MINUTE


@lru_cache(maxsize=1024)
def money(amount: Decimal, currency: str | None, pack: Pack) -> str:
    """Never rounded, and a whole amount has no decimals, as one would say it."""
    from babel import Locale
    from babel.numbers import format_currency, format_decimal

    locale = Locale.parse(_locale(pack))
    if not currency:
        return format_decimal(amount, locale=locale, decimal_quantization=False)
    pattern = locale.currency_formats["standard"].pattern
    pattern = pattern if amount % 1 else pattern.replace(".00", "")
    text = format_currency(
        amount, currency, pattern, locale, currency_digits=False, decimal_quantization=False
    )
    return re.sub(r"(?<=[A-Z])(?=\d)", "\N{NO-BREAK SPACE}", text)  # "THB 95"


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts)).replace("。 ", "。")


def listing(items: Sequence[str], pack: Pack) -> str:
    from babel.lists import format_list

    return format_list(items, locale=_locale(pack))


def duration(seconds: float, pack: Pack) -> str:
    """Exact, as it goes into a promise: 36 hours is not rounded to days."""
    from babel.units import format_unit

    units = (("day", DAY), ("hour", HOUR), ("minute", MINUTE))
    unit, size = next((pair for pair in units if seconds > pair[1] and not seconds % pair[1]), ("second", 1))
    return format_unit(round(seconds / size), f"duration-{unit}", locale=_locale(pack))


def _locale(pack: Pack) -> str:
    return pack.code.replace("-", "_")
