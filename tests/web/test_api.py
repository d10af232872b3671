from concurrent.futures import ThreadPoolExecutor

import pytest

from shopmem.times import DAY, day_of


def titles(turn):
    return [product["title"] for product in turn["products"]]


@pytest.mark.parametrize("question", ["anything new?", "มีอะไรใหม่ไหม"])
def test_next_morning_a_follow_up_gets_the_subject_and_hello_gets_a_plain_hello(server, question):
    shopper = server.shopper()
    shopper.say("Do you have dandadan?")
    server.time.skip(DAY)
    assert (shopper.transcript(), shopper.subject()) == ([], "DAN DA DAN")

    hello = shopper.say("Hello")
    assert (hello["hint"], hello["products"]) == ("withheld", [])
    assert "DAN" not in str(hello)

    turn = shopper.say(question)
    assert (turn["hint"], titles(turn)[0]) == ("used", "DAN DA DAN Vol. 3")
    today = day_of(server.time())
    totals = server.run(server.app.storage.tallies("manga", "totals", range(today, today + 1)))
    assert totals[today]["returning_helped"] == 1


def test_a_stream_is_cards_then_text_then_one_done(server):
    (first, cards), (second, text), (third, done) = server.shopper().stream("Do you have Frieren?")
    assert (first, second, third) == ("products", "text", "done")
    assert (done["products"], done["reply"]) == (cards["products"], text["text"])


def test_the_same_id_again_returns_the_stored_turn_even_when_sent_at_once(server):
    shopper = server.shopper()
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda _: shopper.say("Do you have Frieren?", id="a"), range(4)))
    assert turns == [turns[0]] * 4
    assert shopper.stream("Something else", id="a") == [("done", turns[0])]
    assert len(shopper.transcript()) == 2


def test_two_tabs_at_once_leave_whole_turns(server):
    shopper, messages = server.shopper(), [f"Do you have Frieren vol {n}?" for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        replies = [turn["reply"] for turn in pool.map(shopper.say, messages)]
    texts = shopper.transcript()
    assert sorted(zip(texts[::2], texts[1::2], strict=True)) == sorted(zip(messages, replies, strict=True))


def test_the_transcript_keeps_its_cards(server):
    shopper = server.shopper()
    turn = shopper.say("Do you have Frieren?")
    assert shopper.memory()["transcript"][1]["products"] == turn["products"] != []


def test_withdrawing_consent_erases_the_subject_and_shortens_the_session(server):
    shopper = server.shopper()
    shopper.say("Do you have Frieren?")
    memory = shopper.call("PATCH", "memory", {"remember": False}).json()
    assert (memory["subject"], memory["remember"]) == (None, False)
    shopper.say("Do you have Blue Lock?")
    assert shopper.subject() is None
    server.time.skip(DAY)
    assert shopper.call("GET", "memory").status_code == 401


def test_forgetting_ends_the_session_and_its_record(server):
    shopper = server.shopper()
    shopper.say("Do you have Frieren?")
    assert shopper.call("POST", "events", {"type": "click"}).status_code == 204
    memory = server.app.stores["manga"].memory
    assert [entry.clicks for entry in server.run(memory.entries(shopper.reference))] == [1]
    assert shopper.call("DELETE", "memory").status_code == 204
    assert shopper.call("GET", "memory").status_code == 401
    assert server.run(memory.entries(shopper.reference)) == []


def test_no_token_is_stored(server):
    shopper = server.shopper()
    stored = b"".join(path.read_bytes() for path in server.config.data_dir.glob("shopmem.db*"))
    assert shopper.reference.encode() in stored
    assert shopper.token.encode() not in stored


def test_only_the_servers_user_can_read_the_database(server):
    assert {path.stat().st_mode & 0o777 for path in server.config.data_dir.glob("shopmem.db*")} == {0o600}


def test_search_gives_a_verdict(server):
    found = server.http.get("/v1/stores/manga/search?q=frieren&limit=1").json()
    assert (found["outcome"], found["subject"], len(found["products"])) == ("matched", "Frieren", 1)


def test_a_store_whose_catalog_cannot_be_read_still_answers(serve):
    server = serve(store={"catalog": {"source": "missing.csv"}})
    assert server.http.get("/healthz").json()["stores"]["manga"] == {
        "products": 0,
        "catalog_age_seconds": None,
    }
    assert server.shopper().say("Do you have Frieren?")["outcome"] == "unavailable"
