"""The assistant that one writes in an afternoon: the SDK's tool loop, SQLite FTS5 and a 12-message window.

It does less than shopmem: it checks nothing, limits nothing and keeps its transcripts in memory.
"""

import argparse
import csv
import json
import secrets
import sqlite3
from collections import defaultdict, deque
from pathlib import Path

import anthropic
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

SYSTEM = "You are a shop's assistant. Search for products before you speak of them, and be brief."
TOOL = {
    "name": "search_products",
    "description": "Searches the catalog.",
    "input_schema": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
}


def build(catalog, base_url):
    client, windows = anthropic.AsyncAnthropic(base_url=base_url), defaultdict(lambda: deque(maxlen=12))
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    db.execute("CREATE VIRTUAL TABLE products USING fts5(id, title, price, tokenize=porter)")
    with catalog.open() as rows:
        db.executemany("INSERT INTO products VALUES (:id, :title, :price)", csv.DictReader(rows))

    async def turn(window, message):
        messages = [*window, {"role": "user", "content": message}]
        while True:
            options = {"model": "claude-haiku-5-5", "max_tokens": 1024, "system": SYSTEM, "tools": [TOOL]}
            async with client.messages.stream(messages=messages, **options) as stream:
                async for text in stream.text_stream:
                    yield "text", {"text": text}
                answer = await stream.get_final_message()
            if answer.stop_reason != "tool_use":
                break
            call = answer.content[-1]
            sql = "SELECT * FROM products WHERE products MATCH ? ORDER BY rank LIMIT 4"
            products = [dict(row) for row in db.execute(sql, [call.input["query"]])]
            yield "products", {"products": products}
            result = {"type": "tool_result", "tool_use_id": call.id, "content": json.dumps(products)}
            messages += [
                {"role": "assistant", "content": answer.content},
                {"role": "user", "content": [result]},
            ]
        reply = answer.content[-1].text
        window += [{"role": "user", "content": message}, {"role": "assistant", "content": reply}]
        yield "done", {"reply": reply}

    async def chat(request):
        events = turn(windows[request.headers["authorization"]], (await request.json())["message"])
        lines = (f"event: {name}\ndata: {json.dumps(data)}\n\n" async for name, data in events)
        return StreamingResponse(lines, media_type="text/event-stream")

    async def session(request):
        return JSONResponse({"token": secrets.token_hex()})

    return Starlette(
        routes=[
            Route("/healthz", session),
            Route("/v1/stores/manga/sessions", session, methods=["POST"]),
            Route("/v1/stores/manga/chat", chat, methods=["POST"]),
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("catalog", type=Path)
    parser.add_argument("base_url")
    parser.add_argument("--port", type=int)
    args = parser.parse_args()
    uvicorn.run(build(args.catalog, args.base_url), port=args.port, log_level="warning")
