"""The memory panel in a store with layered memory."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from shopmem.times import DAY
from tests.browser.test_access import violations


@pytest.fixture
def tab(visit, model):
    config = {"model": model, "store": {"memory": "layered"}, "embedding_model": ""}
    tab = visit(config=config, device={"timezone_id": "UTC"}).say("Frieren")
    tab.server.http.patch(
        "/v1/stores/manga/memory",
        json={"facts": {"shoe_size": "42", "likes": "Fantasy"}},
        headers={"Authorization": f"Bearer {tab.stored('localStorage')['token']}"},
    ).raise_for_status()
    tab.open_memory()
    return tab


def fact(tab, name):
    return tab.dialog.get_by_role("textbox", name=name)


def test_facts_are_shown_corrected_and_deleted(tab):
    ends = datetime.fromisoformat(tab.on_server().json()["facts_expire_at"]["shoe_size"])
    expect(tab.page.locator(".entry", has_text="Shoe size")).to_contain_text(f"42Until {ends:%b %-d, %Y}")
    fact(tab, "Shoe size").fill("43")
    fact(tab, "Shoe size").press("Enter")
    expect(tab.status).to_have_text("Saved.")
    expect(fact(tab, "Shoe size")).to_be_focused()
    tab.button("Delete Likes").click()
    expect(fact(tab, "Likes")).to_have_count(0)
    assert tab.on_server().json()["facts"] == {"shoe_size": "43"}
    assert violations(tab) == []


def test_a_refused_correction_is_explained_and_undone(tab):
    fact(tab, "Likes").fill("card 4242 4242 4242 4242")
    fact(tab, "Likes").press("Enter")
    expect(tab.status).to_contain_text("can’t be kept")
    expect(fact(tab, "Likes")).to_have_value("Fantasy")


def test_saving_one_fact_does_not_lose_what_is_being_typed_in_another(tab):
    held = []
    tab.page.route("**/memory", lambda route: held.append(route), times=1)
    fact(tab, "Shoe size").fill("43")
    with tab.page.expect_request("**/memory"):
        fact(tab, "Likes").fill("Horror")
    expect(fact(tab, "Likes")).to_be_focused()
    held[0].continue_()
    expect(tab.status).to_have_text("Saved.")
    with tab.page.expect_response("**/memory"):
        fact(tab, "Likes").blur()
    assert tab.on_server().json()["facts"] == {"shoe_size": "43", "likes": "Horror"}


@pytest.mark.parametrize("yes", [False, True])
def test_facts_outlast_the_transcript_only_after_an_explicit_yes(tab, yes):
    switch = tab.dialog.get_by_role("switch", name="Keep my details")
    expect(switch).not_to_be_checked()
    if yes:
        switch.click()
        expect(switch).to_be_checked()
    tab.server.time.skip(DAY + 1)
    tab.reload().open_memory()
    expect(tab.dialog).to_contain_text("MessagesNone")
    expect(fact(tab, "Shoe size")).to_have_count(int(yes))


def test_the_summary_is_shown_with_its_end(tab):
    summary = {"text": "Wants a gift.", "expires_at": "2031-05-06T07:08:00Z"}
    tab.page.route("**/memory", lambda route: route.fulfill(json=route.fetch().json() | {"summary": summary}))
    tab.button("Back").click()
    tab.open_memory()
    expect(tab.dialog).to_contain_text("Summary of earlier messagesWants a gift.Until May 6, 2031")
