from datetime import datetime

from playwright.sync_api import expect

from shopmem.times import DAY
from tests.browser.storefront import KEY
from tests.support.model import Say

SHOPIFY = """<script>window.Shopify = {loadFeatures(features, loaded) { setTimeout(() => {
  Shopify.customerPrivacy = {preferencesProcessingAllowed: () => localStorage.banner === "yes"};
  loaded(false) }, 50) }};
function choose(answer) { localStorage.banner = answer;
  document.dispatchEvent(new Event("visitorConsentCollected")) }
</script>"""
WORDPRESS = """<script>window.waitfor_consent_hook = "1";
window.wp_has_consent = category => !window.wp_consent_type || localStorage[category] === "allow";
function showBanner() { window.wp_consent_type = "optin";
  document.dispatchEvent(new Event("wp_consent_type_defined")) }
function choose(answer) { localStorage.preferences = answer;
  document.dispatchEvent(new Event("wp_listen_for_consent_change")) }
</script>"""


def kept_in(tab, area):
    """Waits until the token is in that storage alone, and returns what the server then holds."""
    other = {"localStorage": "sessionStorage", "sessionStorage": "localStorage"}[area]
    tab.page.wait_for_function(f"{area}['{KEY}'] && !{other}['{KEY}']")
    return tab.on_server().json()


def test_the_panel_shows_what_is_stored_and_until_when(visit):
    tab = visit(device={"timezone_id": "UTC"}).say("Frieren")
    tab.open_memory()
    memory, entries = tab.on_server().json(), tab.page.locator(".entry")

    def until(moment):
        return f"Until {datetime.fromisoformat(moment):%b %-d, %Y}"

    expect(entries.nth(0)).to_contain_text(f"Last searchFrieren{until(memory['expires_at'])}")
    expect(entries.nth(1)).to_contain_text(f"Messages2{until(memory['transcript'][1]['expires_at'])}")
    expect(entries.nth(2)).to_contain_text("90 days")
    expect(entries.nth(3)).to_contain_text(memory["reference"])


def test_switching_off_erases_the_subject_and_holds_for_later_visits(visit):
    tab = visit().say("Frieren")
    tab.open_memory()
    switch = tab.dialog.get_by_role("switch")
    switch.click()
    expect(switch).not_to_be_checked()
    expect(switch).to_be_focused()
    assert kept_in(tab, "sessionStorage")["subject"] is None
    later = tab.another().say("Blue Lock")
    expect(later.mine).to_have_count(1)
    assert kept_in(later, "sessionStorage")["subject"] is None
    switch.click()
    assert kept_in(tab, "localStorage")["remember"]


def test_forget_me_erases_the_server_and_the_browser_and_never_claims_more_than_it_did(visit):
    tab = visit().say("Frieren")
    token = tab.stored("localStorage")["token"]
    tab.open_memory()
    tab.page.route("**/memory", lambda route: route.abort(), times=1)
    tab.button("Forget me").click()
    expect(tab.status).to_contain_text("didn’t go through")
    assert tab.on_server().status_code == 200
    tab.button("Forget me").click()
    expect(tab.status).to_contain_text("erased")
    expect(tab.dialog).to_contain_text("Nothing is stored")
    expect(tab.dialog).not_to_contain_text("Frieren")
    assert tab.on_server(token).status_code == 401
    assert tab.page.evaluate("Object.keys({...localStorage, ...sessionStorage})") == [f"{KEY}:open"]


def test_forget_me_reaches_the_session_of_another_tab_without_consent(visit):
    tab = visit(attributes='data-consent="required"').say("Frieren")
    other = tab.another().say("Blue Lock")
    token = other.stored("sessionStorage")["token"]
    tab.page.evaluate("shopmem.forget()")
    expect(other.mine).to_have_count(0)
    assert (other.on_server(token).status_code, other.stored("sessionStorage")) == (401, None)


def test_forget_me_clears_another_tabs_unanswered_message(visit):
    tab = visit().open()
    tab.page.route("**/chat", lambda route: route.abort(), times=1)
    tab.say("Frieren").another().page.evaluate("shopmem.forget()")
    expect(tab.dialog).not_to_contain_text("Frieren")
    assert "Frieren" not in tab.page.evaluate("JSON.stringify(sessionStorage)")


def test_with_the_server_down_the_panel_gives_the_reference_and_nothing_stale(visit):
    tab = visit().say("Frieren")
    tab.open_memory()
    tab.button("Back").click()
    tab.page.route("**/memory", lambda route: route.abort(), times=1)
    tab.button("What we remember").click()
    panel = tab.page.locator(".memory")
    expect(panel).to_contain_text(f"Try againReference{tab.stored('localStorage')['reference']}")
    expect(panel).not_to_contain_text("Frieren")
    tab.button("Try again").click()
    expect(panel).to_contain_text("Frieren")


def test_forgetting_during_a_reply_leaves_no_new_session(visit, model):
    model.script.append(Say(["We have it. ", "Enjoy!"], hold_after=6))
    tab = visit(config={"model": model}).open()
    tab.type("Frieren")
    expect(tab.replies).to_have_text("We have it.")
    tab.page.evaluate("shopmem.forget()")
    model.release.set()
    expect(tab.dialog).not_to_contain_text("Frieren")
    assert len(tab.calls("POST", "/sessions")) == 1
    assert tab.page.evaluate("Object.keys({...localStorage, ...sessionStorage})") == [f"{KEY}:open"]


def test_the_token_is_dropped_at_the_servers_date_even_if_the_device_clock_is_wrong(visit):
    tab = visit()
    tab.page.clock.install(time=tab.server.time() + 400 * DAY)
    opened = tab.say("Frieren").stored("localStorage")
    assert tab.say("Blue Lock").stored("localStorage") == opened
    assert opened["expires_at"] == tab.on_server().json()["expires_at"]
    tab.button("Close").click()
    tab.page.clock.set_system_time(tab.server.time() + 429 * DAY)
    tab.reload()
    assert tab.stored("localStorage") == opened
    tab.page.clock.fast_forward(2 * DAY * 1000)
    assert tab.stored("localStorage") is None


def test_messages_leave_an_open_page_when_their_time_is_up(visit):
    tab = visit()
    tab.page.clock.install()
    tab.say("Frieren").server.time.skip(DAY + 1)
    tab.page.clock.fast_forward((DAY + 1) * 1000)
    expect(tab.dialog).not_to_contain_text("Frieren")


def test_shopify_consent_is_followed_even_with_the_panel_closed(visit):
    tab = visit(head=SHOPIFY).say("Frieren")
    assert kept_in(tab, "sessionStorage")["subject"] is None
    tab.open_memory()
    expect(tab.dialog.get_by_role("switch")).to_be_disabled()
    tab.page.evaluate("choose('yes')")
    expect(tab.dialog.get_by_role("switch")).to_be_checked()
    tab.button("Back").click()
    tab.say("Blue Lock").button("Close").click()
    tab.reload()
    assert kept_in(tab, "localStorage")["subject"]["text"] == "Blue Lock"
    tab.page.evaluate("choose('no')")
    assert kept_in(tab, "sessionStorage")["subject"] is None


def test_a_wordpress_banner_that_is_still_loading_neither_allows_nor_erases(visit):
    tab = visit(head=WORDPRESS).say("Frieren")
    assert not kept_in(tab, "sessionStorage")["remember"]
    tab.page.evaluate("showBanner(), choose('allow')")
    kept_in(tab, "localStorage")
    tab.say("Blue Lock").reload().say("Hello")  # a message waits for consent to be settled
    assert kept_in(tab, "localStorage")["subject"]["text"] == "Blue Lock"
    tab.page.evaluate("localStorage.preferences = 'deny', showBanner()")
    assert kept_in(tab, "sessionStorage")["subject"] is None


def test_another_consent_tool_can_give_and_withdraw_consent(visit):
    tab = visit(attributes='data-consent="required"').say("Frieren")
    assert kept_in(tab, "sessionStorage")["subject"] is None
    expect(tab.another().open().mine).to_have_count(0)
    tab.page.evaluate("shopmem.consent(true)")
    assert kept_in(tab.say("Blue Lock"), "localStorage")["subject"]["text"] == "Blue Lock"
    tab.page.evaluate("shopmem.consent(false)")
    assert kept_in(tab, "sessionStorage")["subject"] is None
