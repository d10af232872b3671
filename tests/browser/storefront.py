"""A shop's own site, on another origin than the assistant, and a shopper's tab on it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
KEY = "shopmem:manga"
PAGE = """<!doctype html><html lang="{lang}"><head><meta charset="utf-8"><title>Shop</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">{head}</head>
<body class="{body_class}"><main><h1>Shop</h1><a id="away" href="/other">Other page</a>{body}</main>
<script src="{server}/widget.js" data-store="manga" {attributes} async></script></body></html>"""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        site, length = self.server, int(self.headers.get("Content-Length", 0))
        if self.path in site.answers:
            site.calls.append((self.path, json.loads(self.rfile.read(length) or "null"), self.headers))
            status, answer, headers = site.answers[self.path].pop(0)
            body = answer if isinstance(answer, str) else json.dumps(answer)
        else:
            status, body, headers = 200, site.html, {"Content-Type": "text/html", **site.headers}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET


class Storefront(ThreadingHTTPServer):
    """Serves `html` at every path but those in `answers`, which give their next (status, JSON, headers)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.html, self.headers, self.answers, self.calls = "", {}, {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def embed(self, server, lang="en", head="", body="", body_class="", attributes=""):
        self.html = PAGE.format(
            server=server, lang=lang, head=head, body=body, body_class=body_class, attributes=attributes
        )


class Tab:
    """Playwright's selectors see into the widget's open shadow root."""

    def __init__(self, page, server=None):
        self.page, self.server, self.requests, self.errors = page, server, [], []
        page.on("request", lambda request: self.requests.append(request))
        page.on("pageerror", lambda error: self.errors.append(error))
        self.launcher, self.dialog = page.locator("#launcher"), page.locator("shopmem-chat dialog")
        self.box, self.log = page.locator(".composer textarea"), page.locator(".log")
        self.mine, self.cards = page.locator(".mine"), page.locator(".card")
        self.replies = page.locator(".exchanges .bubble:not(.mine)")
        self.status = page.locator("shopmem-chat [role=status]")

    def go(self, url):
        self.page.goto(url)
        self.launcher.wait_for(state="attached")
        return self

    def reload(self):
        """For a shopper with a session. Waits until the panel has started."""
        self.page.reload()
        self.dialog.wait_for(state="attached")
        return self

    def another(self):
        return Tab(self.page.context.new_page(), self.server).go(self.page.url)

    def open(self):
        self.launcher.click()
        expect(self.page.locator(".log > .exchange .bubble")).to_be_visible()
        return self

    def type(self, message):
        self.box.fill(message)
        self.box.press("Enter")

    def say(self, message):
        """Sends a message and waits for the whole reply."""
        if not self.dialog.is_visible():
            self.open()
        self.type(message)
        expect(self.mine.last).to_have_text(message)
        expect(self.page.locator(".composer button")).to_be_enabled()
        return self

    def button(self, name):
        return self.dialog.get_by_role("button", name=name)

    def open_memory(self):
        self.button("What we remember").click()
        expect(self.dialog.get_by_role("switch").first).to_be_visible()

    def record(self, *names):
        """Collects the page's `shopmem:` events, which `heard` returns."""
        self.page.evaluate(
            """names => { window.heard = []; for (const name of names)
                document.addEventListener(`shopmem:${name}`, event => heard.push([name, event.detail])) }""",
            names,
        )

    def heard(self):
        return self.page.evaluate("heard")

    def stored(self, area):
        return self.page.evaluate(f"JSON.parse({area}.getItem('{KEY}'))")

    def calls(self, method, route):
        return [each for each in self.requests if each.method == method and each.url.endswith(route)]

    def on_server(self, token=None):
        """The answer to GET memory, for this tab's token unless another is given."""
        token = token or (self.stored("sessionStorage") or self.stored("localStorage"))["token"]
        return self.server.http.get("/v1/stores/manga/memory", headers={"Authorization": f"Bearer {token}"})

    def style(self, selector, name):
        return self.page.locator(selector).first.evaluate(
            "(node, name) => getComputedStyle(node)[name]", name
        )
