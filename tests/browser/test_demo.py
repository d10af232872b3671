import pytest
from playwright.sync_api import expect

from tests.browser.test_access import violations
from tests.demo.running import running_demo


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with running_demo(tmp_path_factory.mktemp("demo")) as demo:
        yield demo


def test_the_demo_tells_the_story_from_first_search_to_day_91(demo, new_tab):
    tab = new_tab(viewport={"width": 1440, "height": 900}).go(demo.url)
    panel = tab.page.locator("#clocks")
    transcript, subject, record = (
        panel.locator(f"#{name}") for name in ("transcript", "session", "anonymise")
    )

    def press(name):
        panel.get_by_role("button", name=name).click()

    def skip(name, day):
        with tab.page.expect_navigation():
            panel.get_by_role("button", name=name).evaluate("button => { button.click(); button.click() }")
        expect(panel.locator("#day")).to_have_text(day)

    press("Do you have DAN DA DAN?")
    expect(subject.locator("li")).to_have_text("DAN DA DAN")
    expect(transcript).to_contain_text("23:59")
    skip("Next morning", "The next morning")
    expect(transcript).to_contain_text("Deleted")
    expect(subject).to_contain_text("28d 23:59")
    press("Hello")
    expect(record).to_contain_text("greeting")
    expect(tab.mine).to_have_text(["Hello"])
    expect(tab.log).not_to_contain_text("DAN DA DAN")
    press("มีอะไรใหม่ไหม")
    expect(tab.cards.first).to_contain_text("DAN DA DAN")
    expect(record).to_contain_text("subject used")
    skip("Day 31", "Day 31")
    expect(subject).to_contain_text("Deleted")
    expect(record.locator("li")).to_have_count(3)
    skip("Day 91", "Day 91")
    expect(record).to_contain_text("Deleted")
    dashboard = demo.http.get("/admin").text
    assert ("No conversations" in dashboard, "3 shoppers" in dashboard) == (False, True)
    press("Do you have Frieren?")
    expect(subject.locator("li")).to_have_text("Frieren")
    assert all(request.url.startswith(demo.url) for request in tab.requests)


def test_a_card_fills_the_demos_cart_and_leads_to_its_product_page(demo, new_tab):
    tab = new_tab(viewport={"width": 1440, "height": 900}).go(demo.url)
    tab.page.evaluate("localStorage['demo:visitor'] = JSON.stringify({run: 'earlier', began: 1})")
    tab.page.reload()
    expect(tab.page.locator(".left")).to_have_text(["Nothing yet"] * 3)
    tab.say("Pikachu plush").button("Add: Pokémon Pikachu").click()
    expect(tab.page.locator("#cart")).to_have_text("1")
    tab.cards.first.get_by_role("link").click()
    expect(tab.page.locator(".product h2")).to_have_text("Pokémon Pikachu Plush")
    expect(tab.cards.first).to_be_visible()
    assert violations(tab) == []
