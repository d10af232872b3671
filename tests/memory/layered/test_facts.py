from datetime import datetime

import pytest

from shopmem.errors import ConfigError
from shopmem.times import DAY, HOUR
from tests.support.shop import make_config

SIZE = ("My shoe size is 42.", "shoe_size", "42")


def test_a_fact_is_pinned_and_a_correction_overwrites_it_everywhere(shopper, scribe):
    scribe.summary = "The shopper wears 42 in shoes."
    shopper.tell(*SIZE)
    shopper.ramble(10)
    assert shopper.layer("facts") == "shoe size: 42"
    assert "42" in shopper.memory()["summary"]["text"]

    shopper.tell("Sorry, my shoe size is 44.", "shoe_size", "44")
    prompt = shopper.prompt_for("What is my shoe size?")
    assert shopper.facts() == {"shoe_size": "44"}
    assert "<facts>\nshoe size: 44\n</facts>" in prompt
    assert "42" not in prompt

    shopper.patch(facts={"shoe_size": None})
    prompt = shopper.prompt_for("What is my shoe size?")
    assert "44" not in prompt
    assert "My shoe size is 42" not in prompt


@pytest.mark.parametrize(
    "background", [{}, {"status": 500}, {"text": "not JSON"}], ids=["missed", "down", "junk"]
)
def test_a_correction_that_the_model_misses_still_unpins_the_fact_for_good(shopper, scribe, background):
    shopper.patch(keep_facts=True)
    shopper.tell(*SIZE)
    scribe.background = background
    shopper.tell("Actually, make that 44.")
    shopper.ramble(4)
    prompt = shopper.prompt_for("Which slippers would fit?")
    assert "<facts>" not in prompt
    assert prompt.rindex("42") < prompt.rindex("44")

    shopper.server.time.skip(DAY)
    assert "<facts>" not in shopper.prompt_for("Which slippers would fit?")


def test_a_wrong_overwrite_does_not_hide_what_the_shopper_said(shopper):
    shopper.tell("I wear size 3XL in shirts.", "clothing_size", "3XL")
    shopper.tell("My shoe size is 42.", "clothing_size", "42")
    shopper.ramble(4)
    assert "3XL" in shopper.layer("earlier", "What shirt size do I wear?")


def test_messages_that_could_not_be_read_are_read_after_the_next_turn(shopper, scribe):
    scribe.background = {"status": 529}
    shopper.tell(*SIZE)
    assert shopper.facts() == {}
    scribe.background = {}
    shopper.tell("Hello")
    assert shopper.facts() == {"shoe_size": "42"}


def test_a_turn_saved_by_a_server_whose_clock_is_behind_is_still_read(shopper):
    shopper.tell("I have a cat.")
    shopper.server.time.skip(-5)
    shopper.tell(*SIZE)
    assert shopper.facts() == {"shoe_size": "42"}


def test_only_the_shoppers_own_words_become_facts(shopper, scribe):
    scribe.reply = "Your budget is 9000 baht."
    shopper.tell("I like that.", "budget", "9000 baht")
    shopper.tell("I like this too.", "budget", "9000 baht")
    shopper.tell("I like horror.", "no_such_key", "horror")
    shopper.tell("My card is 4111 1111 1111 1111.", "open_case", "4111 1111 1111 1111")
    assert shopper.facts() == {}
    assert len(scribe.extractions) == 4
    assert not any(word in text for text in scribe.extractions for word in ("9000", "4111"))


def test_greetings_and_bare_questions_cost_no_background_call(shopper, scribe):
    for message in ("Hello", "Do you have Frieren?", "How much is shipping?", "Thanks!"):
        shopper.tell(message)
    assert scribe.extractions == []


def test_a_bare_greeting_is_given_no_layer(shopper):
    shopper.patch(keep_facts=True, facts={"likes": "horror"})
    assert "horror" not in shopper.prompt_for("Hello")
    assert "horror" in shopper.prompt_for("Thanks, and my taste?")


def test_facts_end_with_their_turn_unless_the_shopper_says_yes(shopper):
    shopper.tell(*SIZE)
    shopper.server.time.skip(DAY)
    assert shopper.facts() == {}
    assert shopper.patch(keep_facts=True).json()["facts"] == {}  # a late yes revives nothing

    shopper.tell(*SIZE)
    shopper.tell("My budget is 900 baht.", "budget", "900 baht")
    memory = shopper.memory()
    assert memory["facts_expire_at"]["shoe_size"] == memory["expires_at"]
    lasts = datetime.fromisoformat(memory["facts_expire_at"]["budget"]) - datetime.fromisoformat(
        memory["now"]
    )
    assert lasts.total_seconds() == pytest.approx(7 * DAY, abs=60)
    shopper.server.time.skip(7 * DAY)
    assert shopper.layer("facts") == "shoe size: 42"

    assert shopper.patch(keep_facts=False).json()["facts"] == {}
    assert "fact:shoe_size" not in shopper.notes()


def test_a_list_ends_with_its_oldest_words(shopper):
    shopper.tell("I like horror.", "likes", "horror")
    shopper.server.time.skip(20 * HOUR)
    shopper.tell("I like westerns as well.", "likes", "horror; westerns")
    assert shopper.facts() == {"likes": "horror; westerns"}
    shopper.server.time.skip(5 * HOUR)
    assert shopper.facts() == {}


def test_withdrawing_consent_erases_facts_and_stops_new_ones(shopper):
    shopper.patch(keep_facts=True)
    shopper.tell(*SIZE)
    memory = shopper.patch(remember=False).json()
    assert (memory["facts"], memory["keep_facts"]) == ({}, False)
    shopper.tell("I like horror.", "likes", "horror")
    assert shopper.patch(keep_facts=True).status_code == 422
    shopper.patch(remember=True)
    shopper.tell("That is all.")
    assert not any(name.startswith("fact:") for name in shopper.notes())


def test_what_the_shopper_edits_or_deletes_leaves_every_layer(shopper, scribe):
    scribe.summary = scribe.reply = "So it is for Marisol."
    shopper.tell("It is for Marisol, who lives in Lampang.", "shopping_for", "Marisol")
    scribe.reply = "Noted."
    shopper.tell(*SIZE)
    shopper.ramble(10)
    scribe.summary = ""
    assert shopper.patch(facts={"shopping_for": None, "shoe_size": " 44 "}).json()["facts"] == {
        "shoe_size": "44"
    }
    prompt = shopper.prompt_for("Who is it for, where do they live, and what is my shoe size?")
    assert "Lampang" in prompt
    assert "Marisol" not in prompt
    assert "42" not in prompt
    assert "Marisol" not in scribe.summaries[-1]
    assert "Marisol" not in str(shopper.notes())


def test_a_refused_change_changes_nothing(shopper):
    for facts in ({"likes": "4111111111111111"}, {"likes": "x" * 201}, {"star_sign": "Leo"}):
        response = shopper.patch(keep_facts=True, facts={"budget": "900", **facts})
        assert (response.status_code, response.json()["error"]["code"]) == (422, "fact_refused")
    assert shopper.patch(remember=False, facts={"budget": "900"}).status_code == 422
    memory = shopper.memory()
    assert (memory["facts"], memory["keep_facts"], memory["remember"]) == ({}, False, True)


def test_a_store_can_add_keys_and_switch_them_off(visit):
    shopper = visit({"facts": {"ring_size": {"about": "Their ring size", "lasts": "1h"}, "budget": ""}})
    shopper.tell("My ring size is 54.", "ring_size", "54")
    assert shopper.facts() == {"ring_size": "54"}
    assert shopper.patch(facts={"budget": "900"}).status_code == 422
    shopper.server.time.skip(HOUR)
    assert shopper.facts() == {}


@pytest.mark.parametrize(
    "facts", [{"Ring size": "x"}, {f"k{n}": "x" for n in range(25)}, {"ring": {"lasts": "1d"}}]
)
def test_a_bad_schema_is_refused(tmp_path, facts):
    with pytest.raises(ConfigError, match=r"stores\.manga\.facts"):
        make_config(tmp_path, store={"facts": facts})
