import pytest
from playwright.sync_api import expect


def test_nothing_is_fetched_or_stored_until_the_shopper_engages(visit, site):
    tab = visit()
    tab.page.evaluate("shopmem.consent(true), shopmem.close()")
    tab.page.wait_for_load_state("networkidle")
    assert [request.url for request in tab.requests] == [f"{site.url}/", f"{tab.server.url}/widget.js"]
    assert tab.page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0


def test_opening_takes_one_file_and_starts_no_session(visit):
    tab = visit().open()
    assert len([request for request in tab.requests if "/widget/" in request.url]) == 1
    assert not tab.calls("POST", "/sessions")
    expect(tab.dialog).to_contain_text("Paper Lantern")
    expect(tab.dialog).to_contain_text("Automated assistant")
    expect(tab.dialog).to_contain_text("Messages are deleted after 24 hours.")
    assert len(tab.calls("GET", "?locale=en")) == 1


def test_the_greeting_does_not_wait_for_the_panels_code(visit):
    tab = visit()
    tab.page.route("**/widget/**", lambda route: None)
    with tab.page.expect_response("**/stores/manga?locale=en") as greeting:
        tab.launcher.click()
    assert greeting.value.json()["name"] == "Paper Lantern"


def test_the_button_shows_that_the_panel_is_slow_or_failed_and_fetches_it_again(visit):
    tab, held = visit(), []
    tab.page.route("**/widget/**", lambda route: route.abort(), times=1)
    assert tab.page.evaluate("shopmem.open().then(() => 'opened', () => 'failed')") == "failed"
    tab.page.route("**/widget/**", lambda route: held.append(route), times=1)
    with tab.page.expect_request("**/widget/**"):
        tab.launcher.press("Enter")
    expect(tab.launcher).to_have_class("loading")
    held[0].abort()
    expect(tab.launcher).to_have_class("failed")
    expect(tab.open().dialog).to_be_visible()


def test_a_second_script_tag_adds_no_second_widget(visit):
    tab = visit()
    tab.page.evaluate(
        """() => new Promise(onload => document.body.append(Object.assign(document.createElement("script"),
            {src: document.querySelector("script[data-store]").src, onload})))"""
    )
    expect(tab.launcher).to_have_count(1)


def test_a_page_whose_origin_is_not_listed_says_so_and_can_try_again(visit):
    tab = visit(config={"store": {"origins": ["https://shop.example"]}})
    with tab.page.expect_console_message(lambda message: "origins" in message.text):
        tab.launcher.click()
    expect(tab.log).to_contain_text("can’t be reached")
    expect(tab.button("Try again")).to_be_visible()


def test_the_page_can_open_send_forget_and_close_and_hears_of_each(visit):
    tab = visit(head="<script>addEventListener('shopmem:ready', () => window.ready = !!shopmem)</script>")
    assert tab.page.evaluate("ready")
    tab.record("open", "reply", "memory", "close")
    turn = tab.page.evaluate("shopmem.send('Frieren')")
    reference = tab.stored("localStorage")["reference"]
    assert turn["outcome"] == "matched"
    tab.page.evaluate("shopmem.forget().then(shopmem.close)")
    expect(tab.dialog).to_be_hidden()
    heard = tab.heard()
    assert (heard[0], heard[-1]) == (["open", None], ["close", None])
    assert heard[1:4] == [
        ["memory", {"reference": reference}],
        ["reply", turn],
        ["memory", {"reference": None}],
    ]


@pytest.mark.parametrize(
    ("lang", "attributes", "language", "notice"),
    [
        ("th", "", "th", "ผู้ช่วยอัตโนมัติ"),
        ("en", 'data-lang="pt_BR"', "pt", "automático"),
        ("x y", "", "en", "Automated"),
    ],
)
def test_the_interface_speaks_the_language_of_the_page(visit, lang, attributes, language, notice):
    tab = visit(lang=lang, attributes=attributes).say("Frieren")
    expect(tab.dialog).to_contain_text(notice)
    expect(tab.page.locator("#frame")).to_have_attribute("lang", language)
    expect(tab.cards.first).to_contain_text("฿")


def test_every_language_loads_with_the_same_phrases_and_placeholders(visit):
    tab = visit()
    shapes = tab.page.evaluate(
        """server => Promise.all("en th ja zh es de fr pt".split(" ").map(async language => {
            const {words} = await import(`${server}/widget/any/${language}.js`);
            return Object.entries({...words, ...words.facts})
                .map(([key, phrase]) => [key, !!phrase, /{}/.test(phrase)]) }))""",
        tab.server.url,
    )
    assert len(shapes[0]) > 40
    assert shapes == [shapes[0]] * 8
