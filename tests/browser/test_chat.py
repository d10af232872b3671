import re

import pytest
from playwright.sync_api import expect

from shopmem.times import DAY
from tests.browser.storefront import PHONE
from tests.support.model import Say
from tests.support.shop import PRODUCTS


def test_the_next_morning_the_chat_is_gone_and_the_subject_answers(visit):
    tab = visit().say("Do you have DAN DA DAN?")
    tab.server.time.skip(DAY + 1)
    tab.page.reload()
    expect(tab.log).to_contain_text(re.compile(r"\w"))
    expect(tab.mine).to_have_count(0)
    expect(tab.say("Hello").log).not_to_contain_text("DAN DA DAN")
    expect(tab.say("มีอะไรใหม่ไหม").cards.first).to_contain_text("DAN DA DAN Vol. 3")


def test_a_reply_streams_in_after_a_typing_state_and_is_announced_once_whole(visit, model):
    tab = visit(config={"model": model}).open()
    held = []
    tab.page.route("**/chat", lambda route: held.append(route))
    model.script.append(Say(["We have it. ", "Enjoy!"], hold_after=6))
    tab.status.evaluate(
        "node => new MutationObserver(() => (window.said ??= []).push(node.textContent))"
        ".observe(node, {childList: true, characterData: true, subtree: true})"
    )
    with tab.page.expect_request("**/chat"):
        tab.type("Pikachu plush")
    expect(tab.dialog.get_by_role("img", name="Writing a reply")).to_be_visible()
    tab.type("typed meanwhile")
    held[0].continue_()
    expect(tab.replies).to_have_text("We have it.")
    expect(tab.cards).to_have_count(1)
    model.release.set()
    expect(tab.status).to_contain_text("Enjoy!")
    expect(tab.replies).to_have_text("We have it. Enjoy!")
    assert tab.page.evaluate("said") == ["We have it. Enjoy!\nPikachu Plush"]
    expect(tab.box).to_have_value("typed meanwhile")
    expect(tab.log.locator("[aria-live], [role=log], [role=alert]")).to_have_count(0)


def test_a_suggestion_is_sent_when_pressed(visit):
    tab = visit().open()
    chip = tab.page.locator(".suggestions button").first
    text = chip.text_content()
    chip.click()
    expect(tab.mine).to_have_text([text])
    expect(tab.box).to_be_focused()


def test_retrying_after_a_lost_answer_does_not_send_twice(visit):
    tab = visit().open()
    tab.page.route("**/chat", lambda route: (route.fetch(), route.abort()), times=1)
    tab.say("Frieren").button("Try again").click()
    expect(tab.cards).to_have_count(2)
    expect(tab.mine).to_have_count(1)
    assert len(tab.calls("POST", "/chat")) == 2
    assert len(tab.on_server().json()["transcript"]) == 2


def test_a_stream_that_breaks_off_is_a_failure_and_not_half_a_reply(visit):
    tab = visit().open()
    tab.page.route("**/chat", lambda route: route.fulfill(body='event: text\ndata: {"text": "Half"}\n\n'))
    expect(tab.say("Frieren").log).to_contain_text("No reply came through.")
    expect(tab.log).not_to_contain_text("Half")


def test_a_rate_limit_asks_the_shopper_to_wait(visit):
    tab = visit().open()
    tab.page.route("**/chat", lambda route: route.fulfill(status=429, json={}))
    expect(tab.say("Frieren").log).to_contain_text("Please wait a moment")


def test_a_card_names_its_brand_unless_the_title_or_the_shop_already_does(visit):
    rows = ["Lexa Binding,Burton", "Burton Scribe Binding,Burton", "House Binding,Paper Lantern"]
    products = "title,brand,price\n" + "".join(f"{row},10\n" for row in rows)
    tab = visit(config={"products": products}).say("binding")
    expect(tab.cards).to_have_count(3)
    expect(tab.cards.locator(".brand")).to_have_text(["Burton"])


def test_a_price_without_a_currency_keeps_its_cents(visit):
    products = "id,title,price\n1,Red Kite,142.50\n2,Blue Kite,95.00\n"
    tab = visit(config={"products": products, "store": {"currency": None}}).say("kite")
    assert sorted(tab.cards.locator(".offer b").all_inner_texts()) == ["142.50", "95"]


def test_the_conversation_and_its_cards_survive_navigation(visit):
    tab = visit().say("Frieren")
    reply = tab.replies.text_content()
    tab.page.click("#away")
    tab.page.wait_for_url("**/other")
    expect(tab.replies).to_have_text(reply)
    expect(tab.cards).to_have_count(2)
    assert tab.page.evaluate("document.activeElement === document.body")
    tab.button("Close").click()
    tab.reload()
    expect(tab.dialog).to_be_hidden()
    expect(tab.open().cards).to_have_count(2)


def test_a_message_cut_off_by_navigation_is_answered_on_the_next_page(visit):
    tab = visit().open()
    tab.page.route("**/chat", lambda route: route.abort(), times=1)
    tab.say("Frieren").page.reload()
    expect(tab.cards).to_have_count(2)
    assert len(tab.on_server().json()["transcript"]) == 2


def test_an_unanswered_message_leaves_storage_on_the_next_page_even_with_the_panel_closed(visit):
    tab = visit(device=PHONE).open()
    tab.page.route("**/chat", lambda route: route.abort(), times=1)
    tab.say("Frieren").reload()
    assert "Frieren" not in tab.page.evaluate("JSON.stringify(sessionStorage)")
    expect(tab.open().cards).to_have_count(2)


def test_a_reply_ends_an_outage_and_brings_back_the_earlier_messages(visit):
    tab = visit().say("Frieren")
    tab.page.route("**/memory", lambda route: route.abort(), times=1)
    expect(tab.reload().log).to_contain_text("can’t be reached")
    expect(tab.say("Blue Lock").mine).to_have_text(["Frieren", "Blue Lock"])
    expect(tab.log).not_to_contain_text("can’t be reached")


def test_two_tabs_agree(visit):
    first = visit().say("Frieren")
    second = first.another().say("Blue Lock")
    expect(first.mine).to_have_text(["Frieren", "Blue Lock"])
    expect(second.mine).to_have_text(["Frieren", "Blue Lock"])
    second.page.evaluate("shopmem.forget()")
    expect(first.mine).to_have_count(0)


def test_an_ended_session_is_replaced_and_the_message_sent_again(visit):
    tab = visit().say("Frieren")
    before = tab.stored("localStorage")["token"]
    tab.server.time.skip(31 * DAY)
    expect(tab.say("Blue Lock").mine).to_have_text(["Blue Lock"])
    assert tab.stored("localStorage")["token"] != before
    assert tab.on_server().json()["subject"]["text"] == "Blue Lock"


def test_a_message_is_sent_again_only_once(visit):
    tab = visit().open()
    tab.page.route("**/chat", lambda route: route.fulfill(status=401, json={}))
    expect(tab.say("Frieren").button("Try again")).to_be_visible()
    assert len(tab.calls("POST", "/chat")) == 2


@pytest.mark.parametrize(
    ("path", "private"),
    [("/products/", "?email=a@b.example#top"), ("/?product=", "&gclid=1"), ("/#/item/", "?q=gift")],
)
def test_the_server_learns_which_product_is_open_and_no_more_of_the_address(visit, site, path, private):
    products = PRODUCTS.replace("https://shop.example/products/", site.url + path)
    tab = visit(f"{path}pikachu-plush{private}", config={"products": products})
    expect(tab.say("Is this in stock?").cards).to_contain_text(["Pikachu Plush"])
    assert tab.calls("POST", "/chat")[0].post_data_json["page"] == f"{site.url}{path}pikachu-plush"


def test_the_log_follows_replies_and_a_smaller_window_unless_the_shopper_has_scrolled_back(visit):
    tab = visit().say("DAN DA DAN").say("Frieren").say("Hello")
    expect(tab.replies.last).to_be_in_viewport(ratio=1)
    tab.page.set_viewport_size({"width": 1200, "height": 520})
    expect(tab.replies.last).to_be_in_viewport(ratio=1)
    tab.page.reload()
    expect(tab.replies.last).to_be_in_viewport(ratio=1)
    tab.log.evaluate("node => node.scrollTo(0, 0)")
    tab.box.fill("one\ntwo\nthree")
    tab.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert tab.log.evaluate("node => node.scrollTop") == 0


def test_enter_does_not_send_during_composition_or_with_shift(visit):
    tab = visit().open()
    tab.box.fill("だんだ")
    tab.box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    tab.box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    tab.box.dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    tab.box.press("Shift+Enter")
    expect(tab.box).to_have_value("だんだ\n")
    expect(tab.mine).to_have_count(0)
    expect(tab.dialog).to_be_visible()


def test_where_the_browser_blocks_storage_chat_works_and_no_subject_is_kept(visit):
    block = """<script>for (const area of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, area, {get() { throw new Error("Blocked") }})</script>"""
    tab = visit(head=block).say("Frieren").say("Blue Lock")
    expect(tab.cards).to_have_count(3)
    assert [call.post_data for call in tab.calls("POST", "/sessions")] == ['{"remember":false}']
