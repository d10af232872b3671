"""A plain table's discount, where no second price says what it comes to."""

from decimal import ROUND_HALF_UP, Decimal

from catalog_adapters.values.money import amount, decimals, written


def reduced(price: Decimal, off: Decimal, currency: str | None) -> Decimal | None:
    """The sale price, if the discount leaves one."""
    return (price - off).quantize(Decimal(10) ** -decimals(currency), ROUND_HALF_UP) if off < price else None


def size_of(cell: str) -> Decimal | None:
    """The number in "10", "-12,5 %" or "20% off"."""
    number = written(cell.partition("%")[0].strip("'-− "))
    return amount(number.digits, number.mark or ".", 1, None) if number else None


class Discounts:
    """It is shown every cell first, because only the rest can tell whether 0.5 is a half."""

    def __init__(self) -> None:
        self._are_fractions = True

    def observe(self, cell: str) -> None:
        if "%" not in cell and (size_of(cell) or 0) > 1:
            self._are_fractions = False

    def share(self, cell: str, *, is_percent: bool) -> Decimal | None:
        """How much of the price comes off. None for a number that may as well be an amount."""
        size = size_of(cell) or Decimal(0)
        if "%" not in cell and self._are_fractions:  # as a workbook stores a percentage
            return size
        return size / 100 if is_percent or "%" in cell else None
