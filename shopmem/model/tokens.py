"""Token budgets for prompts, counted with tiktoken.

It is not Claude's tokenizer, so it serves budgets and never money. A text's UTF-8 length is an upper
bound on its tokens, and most prompts fit by that alone. The vocabulary, which is large and may need a
download, is loaded in the background when a prompt first does not; until then the bound is the count.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from shopmem.logs import log

T = TypeVar("T")
LONGEST = 20_000  # characters; tiktoken can panic on far longer runs


class Tokens:
    def __init__(self) -> None:
        self._encode: Callable[[str], list[int]] | None = None
        self._loader = threading.Thread(target=self.load, name="tiktoken", daemon=True)

    def load(self) -> None:
        import tiktoken

        try:
            self._encode = tiktoken.get_encoding("cl100k_base").encode_ordinary
        except (OSError, ValueError) as error:
            log.warning("model.vocabulary_unavailable", error=type(error).__name__)

    def count(self, text: str) -> int:
        if self._encode is None and self._loader.ident is None:
            self._loader.start()
        return len(self._encode(text)) if self._encode and len(text) <= LONGEST else len(text.encode())

    def fitting(self, parts: Sequence[T], budget: int, text_of: Callable[[T], str] = str) -> Sequence[T]:
        """The leading parts that fit the budget together. A part is kept whole or not at all."""
        texts = [text_of(part) for part in parts]
        if sum(len(text.encode()) for text in texts) <= budget:
            return parts
        return parts[: _within(map(self.count, texts), budget)]

    def clip(self, text: str, budget: int) -> str:
        """The start of a text that does not fit."""
        while len(text.encode()) > budget and (count := self.count(text)) > budget:
            text = text[: len(text) * budget // count]
        return text


def _within(counts: Iterable[int], budget: int) -> int:
    kept = 0
    for count in counts:
        budget -= count
        if budget < 0:
            break
        kept += 1
    return kept
