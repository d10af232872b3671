"""Counts in English, as the commands and the dashboard word them."""


def plural(count: float, one: str, many: str = "") -> str:
    return f"{count:,.15g} {one if count == 1 else many or one + 's'}"
