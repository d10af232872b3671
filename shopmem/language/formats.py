"""Prices, lists and lengths of time as a language writes them. Babel loads when a reply first needs it."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from shopmem.language.pack import Pack
from shopmem.times import DAY, HOUR, MINUTE


@lru_cache(maxsize=1024)
def money(amount: Decimal, currency: str | None, pack: Pack) -> str:
    from babel.numbers import format_currency, format_decimal

    if not currency:
        return format_decimal(amount, locale=_locale(pack))
    return format_currency(amount, currency, locale=_locale(pack), decimal_quantization=amount % 1 == 0)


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
