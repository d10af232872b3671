"""The sample shop's stock, which its pages show and its catalog file lists."""

import csv
from pathlib import Path

STORE = "manga"
SAMPLE = Path(__file__).with_name("sample")

Item = dict[str, str]


def read_items() -> list[Item]:
    with (SAMPLE / "products.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_catalog(path: Path, origin: str) -> None:
    """The file that a shop would export, with links to wherever the demo is running."""
    rows = [
        item
        | {"url": f"{origin}/products/{item['handle']}", "image": f"{origin}/covers/{item['handle']}.svg"}
        for item in read_items()
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [name for name in rows[0] if name != "handle"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def series_of(item: Item) -> str:
    return item["title"].partition(" Vol. ")[0]


def volume_of(item: Item) -> str:
    """Empty for goods."""
    return item["title"].partition(" Vol. ")[2]
