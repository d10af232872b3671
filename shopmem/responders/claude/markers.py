"""The model cites a product as [[2]] and rejects a match as [[none]]. The shopper sees neither."""

import re

MARKER = re.compile(r" ?\[\[([^\[\]]{0,24})\]\]")
UNFINISHED = re.compile(r" ?(\[(\[[^\[\]]{0,24}\]?)?)?\Z")
REJECT = -1  # among the numbers cited


class Markers:
    """Strips markers from a stream, however it is split."""

    def __init__(self) -> None:
        self._held = ""

    def feed(self, piece: str) -> tuple[str, list[int]]:
        """The text that is now safe to show, and its markers. What may be the start of one is held back."""
        text = self._held + piece
        last = 0
        shown, found = [], list[int]()
        for marker in MARKER.finditer(text):
            shown.append(text[last : marker.start()])
            last = marker.end()
            found += (
                [REJECT] if marker[1].strip().lower() == "none" else map(int, re.findall(r"\d+", marker[1]))
            )
        unfinished = UNFINISHED.search(text, max(last, len(text) - 28))
        assert unfinished  # it matches the empty end
        self._held = unfinished[0]
        return "".join(shown) + text[last : unfinished.start()], found

    def finish(self) -> str:
        """What was held back and turned out not to be a marker. A marker that was cut off is dropped."""
        held, self._held = self._held, ""
        return "" if "[[" in held else held
