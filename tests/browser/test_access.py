from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.catalogs import with_variants
from tests.browser.storefront import PHONE
from tests.support import need

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def violations(tab):
    tab.page.evaluate(f"window.axe || (() => {{ {need('axe-core', AXE).read_text()} }})(), 0")
    found = tab.page.evaluate("axe.run().then(results => results.violations)")
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]


@pytest.mark.parametrize(
    ("scheme", "device", "accent"), [("light", {}, ""), ("dark", {}, ""), ("dark", PHONE, "#e8590c")]
)
def test_axe_finds_nothing_closed_open_or_in_the_memory_view(visit, site, scheme, device, accent):
    need("axe-core", AXE)
    tab = visit(
        config=with_variants(site),
        device=device | {"color_scheme": scheme},
        attributes=f'data-cart="custom" data-accent="{accent}"',
    )
    assert violations(tab) == []
    tab.say("Lantern").button("Add: Lantern Shirt").click()
    assert violations(tab) == []
    tab.open_memory()
    assert violations(tab) == []


def test_the_keyboard_alone_opens_chats_forgets_and_closes(visit):
    tab = visit()
    keys = tab.page.keyboard

    def press(*names):
        for name in names:
            keys.press(name)

    press("Tab", "Tab", "Enter")
    expect(tab.box).to_be_focused()
    keys.type("Pikachu plush\n")
    expect(tab.status).to_contain_text("Pikachu")
    for _ in range(tab.log.locator("a, button").count() + 3):
        press("Shift+Tab")
    expect(tab.button("What we remember")).to_be_focused()
    press("Enter")
    expect(tab.button("Forget me")).to_be_visible()
    press("Tab", "Tab", "Tab", "Tab", "Enter")
    expect(tab.status).to_contain_text("erased")
    press("Escape")
    expect(tab.dialog).to_be_hidden()
    expect(tab.launcher).to_be_focused()


def test_focus_returns_to_the_pages_own_button(visit):
    tab = visit(body='<button id="ask" onclick="shopmem.open()">Ask</button>')
    tab.page.click("#ask")
    tab.button("Close").click()
    expect(tab.page.locator("#ask")).to_be_focused()


def test_motion_stops_when_the_shopper_asks(visit):
    tab = visit(device={"reduced_motion": "no-preference"}).open()
    tab.page.route("**/chat", lambda route: None)
    tab.type("Frieren")
    expect(tab.page.locator(".typing i").first).to_have_css("animation-name", "pulse")
    tab.page.emulate_media(reduced_motion="reduce")
    assert tab.dialog.evaluate("node => node.getAnimations({subtree: true}).length") == 0


@pytest.mark.parametrize("size", [(640, 360), (320, 256)], ids=["200%", "400%"])
def test_zoomed_in_nothing_is_cut_off_and_the_page_behind_is_out_of_reach(visit, site, size):
    viewport = dict(zip(("width", "height"), size, strict=True))
    page = {"attributes": 'data-cart="custom"', "lang": "de"}
    tab = visit(config=with_variants(site), device={"viewport": viewport}, **page).say("Lantern")
    for part in (tab.box, tab.button("Schließen"), tab.button("Senden")):
        expect(part).to_be_in_viewport(ratio=1)
    assert tab.log.evaluate("node => node.scrollWidth <= node.clientWidth && node.clientHeight > 100")
    assert tab.dialog.evaluate("node => node.matches(':modal')")
