"""A strict mock of the streaming Messages API, on loopback. It answers from a script."""

import contextlib
import hashlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import KEY

FIELDS = {"model", "max_tokens", "messages", "system", "tools", "tool_choice", "stream", "output_config"}


@dataclass
class Say:
    """One answer."""

    text: str | list[str] = "Here you are."  # a list is sent as those deltas
    tool: tuple[str, dict] | None = None
    stop_reason: str | None = None
    status: int = 200
    usage: dict = field(default_factory=lambda: {"input_tokens": 500, "cache_read_input_tokens": None})
    output_tokens: int = 20
    events: int | None = None  # hang up after this many
    then: dict | None = None  # a last event, such as an error
    hold_after: int | None = None  # stall after this many events, until `release` is set


def event_bytes(event):
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()


def answer_events(say, signature="signed"):
    def block(index, start, kind, name, pieces):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for piece in pieces:
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, name: piece}}
        yield {"type": "content_block_stop", "index": index}

    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "content": []}
    yield {"type": "message_start", "message": message | {"usage": say.usage | {"output_tokens": 1}}}
    yield from block(0, {"type": "thinking", "thinking": ""}, "signature_delta", "signature", [signature])
    pieces = [say.text] if isinstance(say.text, str) else say.text
    yield from block(1, {"type": "text", "text": ""}, "text_delta", "text", pieces)
    if say.tool:
        start = {"type": "tool_use", "id": f"toolu_{signature[:8]}", "name": say.tool[0], "input": {}}
        arguments = json.dumps(say.tool[1])
        yield from block(2, start, "input_json_delta", "partial_json", [arguments[:5], arguments[5:]])
    stop_reason = say.stop_reason or ("tool_use" if say.tool else "end_turn")
    usage = {"output_tokens": say.output_tokens}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}


def signature_of(request, upto):
    """The API ties a thinking block to everything that came before it."""
    before = [request.get("tools"), request.get("system"), request["messages"][:upto]]
    return hashlib.sha256(json.dumps(before).encode()).hexdigest()


def objections(request):
    """Why the real API would answer 400."""
    yield from (f"unknown field {name}" for name in set(request) - FIELDS)
    yield from (f"{name} is missing" for name in ("model", "max_tokens", "messages") if not request.get(name))
    if request["messages"][0]["role"] != "user" or request["messages"][-1]["role"] != "user":
        yield "messages must begin and end with the user"
    if request.get("tool_choice", {}).get("type") in ("any", "tool"):
        yield "a tool cannot be forced"
    open_calls = []
    for position, message in enumerate(request["messages"]):
        content = message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield "empty text"
        if [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"] != open_calls:
            yield "each tool_use needs its tool_result"
        open_calls = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if open_calls and blocks[0].get("signature") != signature_of(request, position):
            yield "the thinking block is missing, or something before it has changed"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        mock, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        refused = list(objections(request))
        mock.refused += refused
        if refused or self.headers["Authorization"] != f"Bearer {KEY}" or self.path != "/v1/messages":
            say = Say(status=400 if refused else 401)
        else:
            mock.requests.append(request)
            say = mock.script.pop(0) if mock.script else mock.answer(request)
        with contextlib.suppress(ConnectionError):
            self._send(say, request)

    def _send(self, say, request):
        self.send_response(say.status)
        self.send_header("Content-Type", "text/event-stream" if say.status == 200 else "application/json")
        self.send_header("Retry-After", "3600")
        self.end_headers()
        if say.status != 200:
            self.wfile.write(b'{"type": "error", "error": {"type": "api_error", "message": "No."}}')
            return
        events = list(answer_events(say, signature_of(request, len(request["messages"]))))[: say.events]
        data = [event_bytes(event) for event in events + [say.then] * bool(say.then)]
        if say.hold_after is not None:
            self.wfile.write(b"".join(data[: say.hold_after]))
            self.server.release.wait(60)
        self.wfile.write(b"".join(data[say.hold_after :]))


class MockModel(ThreadingHTTPServer):
    """Answers with the next `Say` in `script`, or else with `answer(request)`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.table = {"name": "claude-haiku-5-5", "base_url": f"http://127.0.0.1:{self.server_port}"}
        self.script, self.requests, self.refused = [], [], []
        self.answer = lambda request: Say()
        self.release = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()

    @property
    def last(self):
        """The latest request as text."""
        return json.dumps(self.requests[-1], ensure_ascii=False)
