"""Assembles a streamed answer from the Messages API's events.

The SDK's own event objects cost more CPU than all the rest of a turn, so the lines are read here.
"""

from typing import Any

import orjson

from shopmem.model.faults import Kind, ModelFault

Block = dict[str, Any]

STREAM_ERRORS: dict[str, Kind] = {"overloaded_error": "overloaded", "rate_limit_error": "rate_limited"}
BLOCK_FIELDS = {"text": ("text",), "tool_use": ("id", "name")}
DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


class Answer:
    def __init__(self) -> None:
        self.blocks: list[Block] = []  # as the API wants them echoed in a tool loop
        self.usage: dict[str, int] = {}
        self.stop_reason: str | None = None
        self.ended = False  # whatever a gateway sends or does after this is no fault
        self._unfinished_line = b""

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")

    def feed(self, chunk: bytes) -> str:
        """Takes the next bytes of the stream, and returns the visible text in them."""
        *lines, self._unfinished_line = (self._unfinished_line + chunk).split(b"\n")
        events = (line[5:] for line in lines if line.startswith(b"data:") and not self.ended)
        try:
            return "".join([self._apply(orjson.loads(event)) for event in events])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelFault("cut") from error

    def check_complete(self) -> None:
        if self.stop_reason is None:
            raise ModelFault("dropped" if self.usage else "empty")
        if self.stop_reason not in ("end_turn", "tool_use"):
            raise ModelFault("refusal" if self.stop_reason == "refusal" else "cut")

    def _apply(self, event: dict[str, Any]) -> str:
        match event["type"]:
            case "content_block_delta" if field := DELTA_FIELDS.get(event["delta"]["type"]):
                block, piece = self.blocks[event["index"]], event["delta"][field]
                block[field] = block.get(field, "") + piece
                return str(piece) if field == "text" else ""
            case "content_block_start":
                block = event["content_block"]
                if not all(isinstance(block[name], str) for name in BLOCK_FIELDS.get(block["type"], ())):
                    raise ModelFault("cut")
                self.blocks.append(block)
            case "content_block_stop":
                block = self.blocks[event["index"]]
                if arguments := block.pop("partial_json", None):
                    block["input"] = orjson.loads(arguments)
            case "message_start":
                self._note_usage(event["message"]["usage"])
            case "message_delta":
                self.stop_reason = event["delta"]["stop_reason"]
                self._note_usage(event["usage"])
            case "message_stop":
                self.ended = True
            case "error":
                raise ModelFault(STREAM_ERRORS.get(event["error"]["type"], "server_error"))
        return ""

    def _note_usage(self, usage: dict[str, Any]) -> None:
        self.usage |= {name: count for name, count in usage.items() if isinstance(count, int)}
