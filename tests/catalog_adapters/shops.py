"""Shops on loopback that answer as the platforms document."""

import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

Request = namedtuple("Request", "path query headers body")
HOME_PAGE = b"<!DOCTYPE html><html><body>Welcome</body></html>"


class Site:
    """Serves `files`. `fault` may answer a request in the site's place, with (status, body, headers)."""

    def __init__(self, files=None):
        self.files, self.requests, self.fault = files or {}, [], lambda request: None

    def answer(self, request):
        return (200, self.files[request.path], {}) if request.path in self.files else (404, HOME_PAGE, {})

    def __enter__(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
                sent = json.loads(self.rfile.read(size)) if size else None
                request = Request(address.path, dict(parse_qsl(address.query)), self.headers, sent)
                site.requests.append(request)
                status, body, headers = site.fault(request) or site.answer(request)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a client that gave up
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def graphql_error(code, message="No.", **beside):
    return 200, {"errors": [{"message": message, "extensions": {"code": code}}], **beside}, {}


class ShopifyShop(Site):
    def __init__(self, products, largest_page=250, cap=25_000):
        super().__init__({"/": HOME_PAGE, "/collections/all": HOME_PAGE})
        self.products, self.largest_page, self.cap = products, largest_page, cap

    def answer(self, request):
        if not (request.path.startswith("/api/") and request.body):
            return super().answer(request)
        query, asked = request.body["query"], request.body["variables"]
        if "query Shop" in query:
            return 200, {"data": {"shop": {"name": "Fjäll & Co"}}}, {}
        if " tags" in query and not any("Token" in name for name in request.headers):
            return graphql_error("ACCESS_DENIED")
        if asked["first"] > self.largest_page:
            return graphql_error("MAX_COMPLEXITY_EXCEEDED")
        start = int(asked["after"] or 0)
        if "id" in asked:
            (product,) = [each for each in self.products if each["id"] == asked["id"]]
            return (
                200,
                {"data": {"product": {"variants": page(product["variants"], start, asked["first"])}}},
                {},
            )
        if start + asked["first"] > self.cap:
            return graphql_error("LIMIT", "Platform limit for pagination exceeded.")
        since = asked["filter"].split("'")[1] if asked["filter"] else ""
        listed = page([each for each in self.products if each["createdAt"] >= since], start, asked["first"])
        unasked = {} if " tags" in query else {"tags": None}
        listed["nodes"] = [n | unasked | {"variants": page(n["variants"], 0, 25)} for n in listed["nodes"]]
        return 200, {"data": {"products": listed}}, {}


def page(nodes, start, size):
    more = {"hasNextPage": start + size < len(nodes), "endCursor": str(start + size)}
    return {"nodes": nodes[start : start + size], "pageInfo": more}


def shopify_product(number, variants=1, **changes):
    return {
        "id": f"gid://shopify/Product/{number}",
        "title": f"Jacket {number}",
        "descriptionHtml": "<p>Warm</p>",
        "vendor": "Fjäll",
        "productType": "Jackets",
        "tags": ["rain"],
        "createdAt": f"2025-01-01T{number // 120:02}:{number // 2 % 60:02}:00Z",
        "onlineStoreUrl": f"https://shop.example/products/jacket-{number}",
        "featuredImage": {"url": "https://cdn.example/jacket.jpg"},
        "variants": [
            {
                "id": f"gid://shopify/ProductVariant/{number}{size:03}",
                "sku": None,
                "availableForSale": size % 2 == 0,
                "selectedOptions": [{"name": "Size", "value": str(size)}],
                "price": {"amount": f"{500 - size}.0", "currencyCode": "EUR"},
                "compareAtPrice": {"amount": "600.0"} if size == 0 else None,
            }
            for size in range(variants)
        ],
    } | changes


class WooCommerceShop(Site):
    def __init__(self, items, folder="", pretty=True, dates=True):
        super().__init__({f"{folder}/": HOME_PAGE, f"{folder}/shop/": HOME_PAGE})
        self.items, self.folder, self.pretty, self.dates = items, folder, pretty, dates

    def answer(self, request):
        query, route = request.query, None
        if self.pretty and request.path.startswith(f"{self.folder}/wp-json"):
            route = request.path.partition("/wp-json")[2]
        elif request.path == f"{self.folder}/":
            route = query.get("rest_route")
        if route == "/":
            return 200, {"name": "Ferreter&iacute;a"}, {}
        if route == "/wp/v2/product" and self.dates:
            ids = query["include"].split(",")
            return 200, [{"id": int(each), "date_gmt": "2025-01-01T00:00:00"} for each in ids], {}
        if route != "/wc/store/v1/products":
            return super().answer(request)
        listed = [each for each in self.items if (each["type"] == "variation") == ("type" in query)]
        listed = [each for each in listed if not (each.get("hidden") and "catalog_visibility" in query)]
        size, number = int(query["per_page"]), int(query.get("page", 1))
        totals = {"X-WP-Total": len(listed), "X-WP-TotalPages": -(-len(listed) // size)}
        return 200, listed[(number - 1) * size : number * size], totals


def woocommerce_item(number, price="1250", regular=None, **changes):
    return {
        "id": number,
        "name": f"Saw &#8211; {number}",
        "type": "simple",
        "parent": 0,
        "permalink": f"https://shop.example/product/saw-{number}/",
        "prices": {
            "price": price,
            "regular_price": regular or price,
            "sale_price": price,
            "currency_code": "MXN",
            "currency_minor_unit": 2,
        },
        "is_purchasable": True,
        "is_in_stock": True,
        "is_on_backorder": False,
    } | changes
