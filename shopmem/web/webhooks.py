"""Product webhooks from Shopify and WooCommerce. A valid one only asks for a sync: its body is not parsed."""

import base64
import hmac
import os
import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shopmem.app import App
from shopmem.catalog.source_settings import secret_name
from shopmem.web.guards import read_body
from shopmem.web.refusals import Json, Refusal

SIGNATURES = ("X-Shopify-Hmac-SHA256", "X-WC-Webhook-Signature")
LARGEST_BODY = 4 << 20  # a product comes with all its variants
PING = re.compile(rb"webhook_id=\d+")


def routes(app: App) -> list[BaseRoute]:
    async def receive(request: Request) -> Response:
        store = app.stores.get(request.path_params["store"])
        secret = store and os.environ.get(secret_name("WEBHOOK_SECRET", store.config.id), "").strip()
        if not store or not secret:
            raise Refusal(404, "not_found", "There is no such store, or it has no webhook secret.")
        signature = next(filter(None, map(request.headers.get, SIGNATURES)), "")
        body = await read_body(request, LARGEST_BODY) if signature else await read_body(request)
        if not signature and PING.fullmatch(body):  # WooCommerce tests a new webhook without signing
            return Json({"sync": False})
        expected = base64.b64encode(hmac.digest(secret.encode(), body, "sha256"))
        if not hmac.compare_digest(expected, signature.encode()):
            raise Refusal(401, "bad_signature", "The signature is missing, or was made with another secret.")
        await store.catalog.request_sync()
        return Json({"sync": True})

    return [Route("/v1/stores/{store}/webhook", receive, methods=["POST"])]
