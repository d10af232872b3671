"""The widget on pages that were not made for it, with text that was not meant well."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from tests.browser.storefront import PHONE
from tests.support.model import Say

HOSTILE = """<style>html { font-size: 62.5%; direction: rtl } body { transform: scale(.5); overflow: hidden }
* { color: red !important; font: italic 40px/3 serif !important; letter-spacing: 9px !important; margin: 20px;
    text-transform: uppercase !important; box-sizing: content-box !important; --ink: red; --accent: red }
shopmem-chat { opacity: .1 !important; transform: rotate(9deg) !important; visibility: hidden !important }
:empty, button, dialog { display: none !important } ::before { content: "x" !important }</style>"""
MARKUP = "<img src=x onerror=window.owned=1><script>window.owned=1</script>"
LOOKS = """node => [node, ...node.querySelectorAll("*")].map(each => {
  const {color, font, letterSpacing, textTransform, direction, visibility} = getComputedStyle(each);
  const box = each.getBoundingClientRect().toJSON();
  return [color, font, letterSpacing, textTransform, direction, visibility, box] })"""


def test_hostile_css_changes_nothing_in_the_widget(visit):
    tab = visit().say("Frieren")
    before = tab.dialog.evaluate(LOOKS)
    tab.page.evaluate("html => document.head.insertAdjacentHTML('beforeend', html)", HOSTILE)
    assert tab.style("h1", "color") == "rgb(255, 0, 0)"
    assert tab.dialog.evaluate(LOOKS) == before


def test_the_widget_changes_nothing_on_the_page_and_keeps_its_keys_to_itself(visit):
    tab = visit(body='<p class="bubble pill">Text</p><button class="icon">Buy</button>')
    before = tab.page.locator("body").evaluate(LOOKS)
    tab.page.evaluate("window.keys = 0, addEventListener('keydown', () => keys++)")
    tab.say("Frieren")
    assert tab.page.locator("body").evaluate(LOOKS) == before
    assert tab.page.evaluate("keys") == 0


def test_it_works_under_a_strict_policy_with_trusted_types(visit, site):
    tab = visit()
    site.headers["Content-Security-Policy"] = (
        f"default-src 'none'; script-src {tab.server.url}; connect-src {tab.server.url}; img-src data:; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    )
    tab.page.add_init_script(
        "window.broken = []; addEventListener('securitypolicyviolation', e => broken.push(e))"
    )
    tab.go(site.url).say("Frieren").open_memory()
    assert tab.style("dialog", "position") == "fixed"
    expect(tab.cards).to_have_count(2)
    assert tab.page.evaluate("broken") == []


def test_text_on_any_accent_has_readable_contrast(visit):
    tab = visit(attributes='data-accent="#ffe600"')
    assert tab.style("#launcher", "backgroundColor") == "rgb(255, 230, 0)"
    lowest = tab.launcher.evaluate(
        """button => {
        const paint = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
        const luminance = colour => { paint.fillStyle = colour; paint.fillRect(0, 0, 1, 1);
          const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data]
            .map(v => ((v / 255 + .055) / 1.055) ** 2.4);
          return .2126 * r + .7152 * g + .0722 * b + .05 };
        const ratios = Array.from({length: 4096}, (_, n) => {
          const accent = `#${n.toString(16).padStart(3, 0)}`;
          button.getRootNode().host.style.setProperty("--shopmem-accent", accent);
          const {color, backgroundColor} = getComputedStyle(button);
          const ratio = luminance(color) / luminance(backgroundColor);
          return Math.max(ratio, 1 / ratio) });
        return Math.min(...ratios) }"""
    )
    assert lowest >= 4.5


def test_position_theme_and_variables_are_obeyed(visit):
    variables = "<style>:root { --shopmem-width: 333px; --shopmem-side: 40px; --shopmem-font: serif }</style>"
    tab = visit(head=variables, attributes='data-position="left" data-theme="dark"').open()
    box = tab.dialog.bounding_box()
    assert (box["x"], box["width"]) == (40, 333)
    assert tab.style("dialog", "backgroundColor") == "rgb(27, 27, 31)"
    assert tab.style(".bubble", "fontFamily") == "serif"


def test_on_a_phone_it_fills_the_screen_and_stays_clear_of_the_keyboard(visit):
    tab = visit(device=PHONE).open()
    assert tab.dialog.bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 780}
    expect(tab.box).not_to_be_focused()
    tab.say("Frieren").page.evaluate(
        """Object.defineProperty(visualViewport, "height", {value: 400});
        visualViewport.dispatchEvent(new Event("resize"))"""
    )
    box = tab.box.bounding_box()
    assert 300 < box["y"] + box["height"] <= 400
    tab.reload()
    expect(tab.dialog).to_be_hidden()


def test_dark_mode_follows_the_device(visit):
    tab = visit().open()
    expect(tab.dialog).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.page.emulate_media(color_scheme="dark")
    expect(tab.dialog).to_have_css("background-color", "rgb(27, 27, 31)")


def test_right_to_left_text_runs_right_to_left(visit):
    tab = visit().say("مرحبا، هل لديكم مانغا؟")
    assert tab.style(".mine", "direction") == "rtl"
    tab.box.fill("שלום")
    assert tab.style("textarea", "direction") == "rtl"
    assert tab.style(".log > .exchange .bubble", "direction") == "ltr"


def test_markup_from_shopper_catalog_and_model_stays_text(visit, model):
    rows = io.StringIO()
    escaped = MARKUP.replace("<", "&lt;")
    csv.writer(rows, lineterminator="\n").writerows(
        [("id", "title", "category", "price", "url"), (1, f"Kite {escaped}", MARKUP, 1, "javascript:owned=1")]
    )
    reply = f"{MARKUP} https://evil.example [click](https://evil.example)\u2028end"
    model.answer = lambda request: Say(reply)
    store = {"name": MARKUP, "greeting": MARKUP}
    tab = visit(config={"model": model, "products": rows.getvalue(), "store": store})
    tab.say("kite").say(MARKUP)
    expect(tab.replies.first).to_have_text(reply)
    expect(tab.cards.first).to_contain_text("Kite")
    tab.open_memory()
    expect(tab.dialog.locator("img, script, a")).to_have_count(0)
    assert tab.page.evaluate("window.owned") is None


@pytest.mark.parametrize("url", ["javascript:owned=1", " \tJaVaScRiPt:owned=1", "data:text/html,x"])
def test_even_the_server_cannot_make_a_link_that_runs_code(visit, url):
    tab = visit().open()

    def tamper(route):
        turn = route.fetch(headers=route.request.headers | {"accept": "application/json"}).json()
        variants = [turn["products"][0]["variants"][0] | {"options": {MARKUP: MARKUP}}] * 2
        turn["products"][0] |= {"url": url, "image": url, "title": MARKUP, "variants": variants}
        turn["links"] = [{"label": "Bad", "url": url}, {"label": MARKUP, "url": "mailto:shop@shop.example"}]
        route.fulfill(body=f"event: done\ndata: {json.dumps(turn | {'suggestions': [MARKUP]})}\n\n")

    tab.page.route("**/chat", tamper)
    expect(tab.say("Pikachu plush").cards).to_contain_text(MARKUP)
    expect(tab.dialog.locator("a")).to_have_attribute("href", "mailto:shop@shop.example")
    expect(tab.dialog.locator("img, script")).to_have_count(0)
