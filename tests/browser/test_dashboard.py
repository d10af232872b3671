import pytest
from playwright.sync_api import expect

from tests.browser.storefront import PHONE
from tests.browser.test_access import violations
from tests.demo.running import running_demo
from tests.support.owner import STORE, TOKEN

MARKUP = '<img src=x onerror="document.title=1"><b id=bold>naruto</b> ' + "w" * 300


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with running_demo(tmp_path_factory.mktemp("demo")) as demo:
        yield demo


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_an_owner_signs_in_reads_a_conversation_erases_it_and_signs_out(admin_token, server, new_tab):
    shopper, page = server.shopper(), new_tab(server, **PHONE).page
    shopper.say(MARKUP)
    page.goto(f"{server.url}{STORE}/conversations")
    for token, heading in (("wrong", "Sign in to shopmem"), (TOKEN, "Conversations")):
        page.get_by_label("Admin token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_count(int(token != TOKEN))
        expect(page.locator("h1")).to_have_text(heading)
    expect(page.locator(".said")).to_have_text(MARKUP)
    assert (page.locator("#bold").count(), page.evaluate("document.cookie"), fits(page)) == (0, "", True)

    page.get_by_role("link", name="Privacy").click()
    page.get_by_label("Reference").fill(shopper.reference.lower())
    page.keyboard.press("Enter")
    page.get_by_text("Erase…").click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("status")).to_contain_text("Erased")
    assert shopper.call("GET", "memory").status_code == 401

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Admin token")).to_be_visible()


def test_the_demo_has_activity_and_its_charts_read_out_a_day(demo, new_tab):
    page = new_tab().page
    page.goto(f"{demo.url}/admin")
    expect(page.locator(".chart")).to_have_count(6)
    assert not {"0", "–", "$0.00"} & set(page.locator(".headline b").all_inner_texts())
    expect(page.locator(".ranking").last).to_contain_text("3 shoppers")
    day = page.locator(".day").nth(3)
    expect(day.locator(".readout")).to_be_hidden()
    day.hover()
    expect(day.locator(".readout")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 31
    assert demo.http.get("/admin", headers={"Host": "shop.example"}).status_code == 403


@pytest.mark.parametrize(
    "device", [{}, PHONE | {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark"}]
)
def test_every_page_fits_and_keeps_to_its_policy_and_axe_finds_nothing(demo, new_tab, device):
    tab, complaints = new_tab(**device), []
    tab.page.on("console", lambda message: complaints.append(message.text))
    tab.page.goto(f"{demo.url}/admin")
    for link in ("Overview", "Privacy", "Setup", "Conversations", "All that is kept under"):
        tab.page.get_by_role("link", name=link).first.click()
        tab.page.wait_for_load_state()
        assert (link, fits(tab.page), complaints) == (link, True, [])
        assert violations(tab) == []
        complaints.clear()  # the policy rightly stops axe from fetching the styles
