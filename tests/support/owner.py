"""The shop's owner, as the dashboard and /metrics meet them."""

from prometheus_client.parser import text_string_to_metric_families
from selectolax.lexbor import LexborHTMLParser

TOKEN = "an-admin-token-only-for-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
STORE = "/admin/stores/manga"


def read(server, path):
    return LexborHTMLParser(server.http.get(path, headers=BEARER).raise_for_status().text)


def words(page, selector="main"):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def signed_in(server):
    """The headers that carry a new cookie, and the secret for its forms."""
    cookie = {
        "Cookie": server.http.post("/admin/sign-in", data={"token": TOKEN})
        .headers["set-cookie"]
        .split(";")[0]
    }
    server.http.cookies.clear()
    page = LexborHTMLParser(server.http.get("/admin", headers=cookie).raise_for_status().text)
    return cookie, page.css_first("[name=secret]").attributes["value"]


def scrape(server):
    """Such as {"turns_total manga builtin": 2}, with a sample's other labels after its store."""
    text = server.http.get("/metrics", headers=BEARER).raise_for_status().text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return {
        " ".join(
            [name.removeprefix("shopmem_"), *filter(None, [labels.pop("store", ""), *labels.values()])]
        ): value
        for name, labels, value, *_ in samples
    }
