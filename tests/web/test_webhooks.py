import base64
import hmac

import pytest

from shopmem.web import webhooks
from tests.support.served import wait_for
from tests.support.shop import PRODUCTS

SECRET, ROUTE = "whsec", "/v1/stores/manga/webhook"
BODY = b'{ "id": 1,\xff not even JSON'


def signature(body, secret=SECRET):
    return base64.b64encode(hmac.digest(secret.encode(), body, "sha256"))


@pytest.fixture
def server(serve, monkeypatch):
    monkeypatch.setenv("SHOPMEM_WEBHOOK_SECRET_MANGA", SECRET)
    return serve(stores=("manga", "other"))


def requested(server, store="manga"):
    return server.run(server.app.storage.get(store, "sync_request"))


def test_a_webhook_signed_by_either_platform_brings_a_sync(server, tmp_path):
    (tmp_path / "products.csv").write_text(PRODUCTS + "n1,Naruto Vol. 1,Manga,,95.00,1,,\n")
    for header in webhooks.SIGNATURES:
        before = requested(server)
        assert server.http.post(ROUTE, content=BODY, headers={header: signature(BODY)}).status_code == 200
        assert requested(server) != before

    def is_synced():
        server.time.skip(1)
        server.run(server.app.stores["manga"].catalog.tick())
        return server.app.stores["manga"].catalog.status().products == 8

    wait_for(is_synced)
    assert requested(server, "other") is None


def test_anything_else_asks_for_nothing(server):
    def status(route=ROUTE, body=BODY, signed=None):
        headers = {"X-WC-Webhook-Signature": signed} if signed else {}
        return server.http.post(route, content=body, headers=headers).status_code

    assert status(body=b"webhook_id=7") == 200  # WooCommerce's ping
    for wrong in (None, signature(BODY, "other"), signature(BODY + b" "), b"\xe9"):
        assert status(signed=wrong) == 401
    for store in ("other", "unknown"):  # which have no secret
        assert status(f"/v1/stores/{store}/webhook", signed=signature(BODY, "")) == 404
    large = b" " * (webhooks.LARGEST_BODY + 1)
    assert status(body=large, signed=signature(large)) == 413
    assert requested(server) is requested(server, "other") is None
