"""What a reading has to tell the shop's owner."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")
EXAMPLES_PER_REASON = 5


class SourceError(Exception):
    """The source cannot be read. Its text is one line that names the cause and the fix."""


class Refused(SourceError):
    """The server was reached, and did not give what was asked for."""

    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str  # "row 12"
    title: str
    reason: str


@dataclass(slots=True)
class Report:
    """Filled while a source is read. It stays small however large the source is."""

    adapter: str = ""
    format: str = ""
    shop_name: str = ""  # if the source gives one
    columns: dict[str, list[str]] = field(default_factory=dict)  # by field
    unused: list[str] = field(default_factory=list)
    expected: int | None = None  # about how many products will come, for a progress bar
    products: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    examples: list[Skipped] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)  # the first of each kind
    incomplete: str | None = None  # why products may be missing; a sync then keeps the last good catalog

    def skip(self, where: str, title: str, reason: str) -> None:
        self.skipped[reason] += 1
        if self.skipped[reason] <= EXAMPLES_PER_REASON:
            self.examples.append(Skipped(where, title[:80], reason))

    def warn(self, kind: str, text: str) -> None:
        self.warnings.setdefault(kind, text)

    def followed(self, products: Iterable[T], progress: Callable[[int, int | None], None]) -> Iterator[T]:
        """Passes them on, and now and then tells how many are done and about how many there are."""
        for done, product in enumerate(products):
            if done % 250 == 0:
                progress(done, self.expected)
            yield product

    def notes(self) -> list[str]:
        return [*filter(None, [self.incomplete]), *self.warnings.values()]

    def skipped_lines(self) -> list[str]:
        first = {example.reason: example.where for example in reversed(self.examples)}
        return [
            f"{count:,} skipped: {reason} (first at {first[reason]})"
            for reason, count in self.skipped.items()
        ]
