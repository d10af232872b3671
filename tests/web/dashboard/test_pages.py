import csv
import io
import time

import pytest

from shopmem import retention
from shopmem.catalog import live
from shopmem.errors import SyncError
from shopmem.records import Note
from shopmem.times import DAY, HOUR, day_of
from tests.support.owner import BEARER, STORE, read, words
from tests.support.served import wait_for

pytestmark = pytest.mark.usefixtures("admin_token")


def test_the_overview_counts_what_shoppers_did(server):
    returning = server.shopper()
    returning.say("Do you have Frieren?")
    server.time.skip(2 * DAY)
    returning.say("Anything new?")
    for action in ("click", "click", "cart"):
        returning.call("POST", "events", {"type": action})
    for asked in (["Do you have Naruto?", "naruto"], ["Do you sell NARUTO?"], ["Do you have Berserk?"]):
        shopper = server.shopper()
        for message in asked:
            shopper.say(message)

    page = read(server, "/admin")
    assert words(page, ".headline b") == ["5", "33%", "1", "2", "1", "$0.00"]
    assert words(page, ".ranking li:has(.share)")[0].startswith("Frieren")
    assert [text.lower() for text in words(page, "bdi")] == ["naruto", "berserk"]
    assert words(page, ".ranking li:has(bdi) .count") == ["2 shoppers", "1 shopper"]


def test_words_leave_every_page_with_their_clock_or_their_erasure_though_no_reconciler_runs(server):
    def seen():
        pages = [STORE, f"{STORE}/conversations", f"{STORE}/shopper?reference={stays.reference}"]
        text = "".join(read(server, path).html for path in pages).lower()
        return [word for word in ("naruto", "berserk") if word in text]

    stays, leaves = server.shopper(), server.shopper()
    stays.say("Do you have Naruto?")
    leaves.say("Do you have Berserk?")
    assert seen() == ["naruto", "berserk"]
    leaves.call("DELETE", "memory")
    assert seen() == ["naruto"]
    server.time.skip(DAY)
    assert seen() == []


def test_stores_are_listed_and_kept_apart_but_a_reference_is_found_in_any(serve):
    server = serve(stores=("manga", "other"))
    shopper = server.shopper(store="other")
    shopper.say("Do you have Naruto?")
    assert words(read(server, "/admin"), "td:nth-child(2)") == ["0", "1"]
    assert "Naruto" not in read(server, f"{STORE}/conversations").html
    assert (
        "another of your stores: other"
        in words(read(server, f"{STORE}/shopper?reference={shopper.reference}"))[0]
    )


def test_conversations_are_paged_and_filtered_and_odd_queries_do_no_harm(server):
    for number in range(23):
        server.shopper().say("Hello" if number else "Do you have Naruto?")
    sizes = {"": 20, "skip=20": 3, "skip=999": 3, "skip=-1": 20, "skip=²": 20, "show=missed": 1}
    assert {
        query: len(read(server, f"{STORE}/conversations?{query}").css("details")) for query in sizes
    } == sizes
    for days, marks in {"7": 7, "1": 1, "0": 30, "x": 30, "99999": 90}.items():
        assert len(read(server, f"{STORE}?days={days}").css_first(".chart").css(".day")) == marks
    for path, status in {"/admin/stores/none": 404, "/admin/none": 404, "/admin/static/none": 404}.items():
        assert server.http.get(path, headers=BEARER).status_code == status


def test_a_look_up_forgives_typing_shows_notes_and_explains_a_failure(server):
    shopper, memory = server.shopper(), server.app.stores["manga"].memory
    summary = Note(
        "summary", '{"text": "Wants a gift.", "quotes": [], "since": 1, "through": 1}', time.time()
    )
    server.run(memory.put_notes(server.run(memory.recall(shopper.token)).session, [summary], []))
    typed = shopper.reference.lower().replace("-", " ")
    assert "Wants a gift." in words(read(server, f"{STORE}/shopper?reference={typed}"), "dd")
    exported = server.http.get(f"{STORE}/shopper.json?reference={typed}", headers=BEARER).json()
    assert [note["body"] for note in exported["notes"]] == ["Wants a gift."]
    for typed, (status, why) in {"12": (422, "not a reference"), "0" * 12: (404, "Nothing is kept")}.items():
        answer = server.http.get(f"{STORE}/shopper?reference={typed}", headers=BEARER)
        assert (answer.status_code, why in answer.text) == (status, True)


def test_a_late_reconciler_is_shown_until_it_has_run(server):
    wait_for(lambda: server.run(retention.last_scrub(server.app.storage)))
    server.shopper().say("Hello")
    server.time.skip(DAY + HOUR / 2)
    assert "The reconciler is late" in words(read(server, STORE))[0]
    assert words(read(server, f"{STORE}/privacy"), ".state")[0] == "1 overdue"
    server.run(server.app.reconcile())
    page = read(server, f"{STORE}/privacy")
    assert (words(page, ".state")[0], words(page, ".notice"), words(page, "td")[1]) == (
        "Nothing overdue",
        [],
        "1",
    )


def test_the_sync_button_imports_and_the_page_follows_it(server, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "SETTLE", 0)
    with (tmp_path / "products.csv").open("a") as file:
        file.write("n1,Naruto Vol. 1,Manga,,95.00,3,2025-12-01,https://shop.example/products/naruto-1\n")
    waiting = server.http.post(f"{STORE}/sync", headers=BEARER, follow_redirects=True)
    assert "refresh" in waiting.headers
    server.run(server.app.stores["manga"].catalog.tick())
    wait_for(lambda: "refresh" not in server.http.get(waiting.url, headers=BEARER).headers)
    assert words(read(server, waiting.url), "dd")[0] == "8"

    (tmp_path / "products.csv").unlink()
    with pytest.raises(SyncError):
        server.run(server.app.stores["manga"].catalog.sync())
    assert "Shoppers still see the last good catalog" in words(read(server, f"{STORE}/setup"), ".notice")[0]


def test_in_an_export_text_stays_text_and_numbers_stay_numbers(serve):
    def rows(name):
        content = server.http.get(f"{STORE}/{name}.csv?days=7", headers=BEARER).content
        assert content.startswith(b"\xef\xbb\xbf")
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC))

    server = serve(store={"name": "=1+1"})
    guarded = ["=SUM(A1)", "+Anima", "-1", "@home", "\t=1", " =1", "＝1", "007", "1/2", "May 5", "TRUE"]
    plain = ["Kaiju No. 8", "วันพีซ", 'The "Best", Vol; 1']
    tallies = {
        "subjects": dict.fromkeys(guarded + plain, 2),
        "totals": {"conversations": 3, "cost": 1_500_000},
    }
    server.run(server.app.storage.tally("manga", day_of(server.time()) - 1, tallies))
    assert dict(rows("subjects")[1:]) == dict.fromkeys([f"'{text}" for text in guarded] + plain, 2)
    heading, *days = rows("totals")
    yesterday = dict(zip(heading, days[-2], strict=True))
    assert (len(days), yesterday["store"], yesterday["conversations"], yesterday["cost_usd"]) == (
        7,
        "'=1+1",
        3,
        1.5,
    )
