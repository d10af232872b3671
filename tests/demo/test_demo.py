from xml.etree import ElementTree

from shopmem.demo.shop import read_items
from tests.demo.running import running_demo
from tests.support.served import run_command


def test_the_demo_serves_every_product_and_leaves_nothing_behind(tmp_path):
    with running_demo(tmp_path) as demo:
        for item in read_items():
            assert demo.http.get(f"/products/{item['handle']}").status_code == 200
            assert ElementTree.fromstring(demo.http.get(f"/covers/{item['handle']}.svg").text).tag.endswith(
                "svg"
            )
        card = demo.http.get("/v1/stores/manga/search?q=pikachu").json()["products"][0]
        assert [demo.http.get(card[link]).status_code for link in ("url", "image")] == [200, 200]
        assert demo.http.get("/products/none").status_code == 404
        assert demo.http.get("/", headers={"Host": "localhost"}).headers["location"] == f"{demo.url}/"

        skip, elsewhere = "/demo/manga/skip", {"Origin": "https://elsewhere.example"}
        assert demo.http.post(skip, json={"seconds": -1}).status_code == 422
        assert demo.http.post(skip, json={"seconds": 1}, headers=elsewhere).status_code == 403

        second = run_command("demo", "--port", demo.port)
        assert (second.returncode, "try another --port" in second.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_real_server_cannot_skip_time(server):
    assert server.http.post("/demo/manga/skip", json={"seconds": 1}).status_code == 404
