"""Chooses the colours and shapes of a product's picture, which templates/cover.svg draws."""

import textwrap
import zlib
from typing import Any

from shopmem.demo.shop import Item, series_of, volume_of

# A motif, its dark ink, and the bright colours that a series' volumes take turns with.
SERIES = {
    "DAN DA DAN": ("saucer", "#1d1240", ["#ff5d8f", "#38d9c5", "#ffc933", "#ff7a45"]),
    "One Piece": ("waves", "#0c2f55", ["#ffcf4d", "#7fd4f5", "#ff9466"]),
    "Chainsaw Man": ("teeth", "#201412", ["#ff7a1f", "#c8e62e", "#ff5447"]),
    "SPY x FAMILY": ("rings", "#1f352f", ["#a9cdb8", "#f3b5b0", "#e8d49a"]),
    "Jujutsu Kaisen": ("rays", "#15142e", ["#8f8cff", "#f2596b", "#5fc8e8"]),
    "Demon Slayer": ("checks", "#11241f", ["#3fbf94", "#f59db8", "#f7b733"]),
    "Frieren": ("peaks", "#2a3563", ["#bcd9f2", "#d9ccf2", "#c4e8d8"]),
    "Blue Lock": ("rings", "#0a1a4a", ["#4f9bff", "#62e0ef"]),
    "Kaiju No. 8": ("teeth", "#10262b", ["#4fe0d0", "#f2e14c"]),
}
MOTIFS = ["rays", "peaks", "waves", "rings", "checks"]
BRIGHTS = ["#f7a8b8", "#ffd166", "#9bd8c4", "#a9c4f5", "#f5b183"]


def cover_of(item: Item) -> dict[str, Any]:
    series, chance = series_of(item), zlib.crc32(series_of(item).encode())
    known = (look for name, look in SERIES.items() if series.startswith(name))
    motif, ink, brights = next(known, (MOTIFS[chance % len(MOTIFS)], "#2b2233", BRIGHTS))
    volume = volume_of(item)
    turn = int(volume or chance % 7)
    return {
        "motif": motif if volume else item["category"],
        "ink": ink,
        "bright": brights[turn % len(brights)],
        "second": brights[(turn + 1) % len(brights)],
        "shift": turn * 37 % 50 - 25,
        "lines": textwrap.wrap(series.upper(), 12)[:2],
        "volume": volume,
    }
