from playwright.sync_api import expect

from tests.browser.catalogs import with_variants

SHOPIFY_ACTIONS = """<script>window.changes = []; window.results = [];
window.Shopify = {routes: {root: "/"},
  actions: {updateCart: async change => (changes.push(change), results.shift())}}
</script>"""
SHOPIFY_AJAX = """<script>window.Shopify = {routes: {root: "/th/"}}; window.refreshed = 0;
document.addEventListener("cart:refresh", () => refreshed++)</script>"""
WOOCOMMERCE = """<link rel="https://api.w.org/" href="/shop/?rest_route=/"><script>window.fired = [];
window.jQuery = () => ({trigger: name => fired.push(name)});
document.addEventListener("wc-blocks_added_to_cart", event => fired.push(event.type))</script>"""
WOO_CART = "/shop/?rest_route=/wc/store/v1/cart"


def test_a_card_shows_the_price_and_stock_of_the_picked_variant(visit, site):
    tab = visit(config=with_variants(site), head=SHOPIFY_ACTIONS).say("Lantern Shirt")
    card, offer = tab.cards.first, tab.cards.first.locator(".offer")
    expect(offer).to_have_text("From ฿450Was ฿600In stock")
    card.get_by_role("combobox").select_option("M")
    expect(offer).to_have_text("฿490In stock")
    card.get_by_role("combobox").select_option("L (Sold out)")
    expect(offer).to_have_text("฿490Sold out")
    expect(card.get_by_role("button")).to_have_count(0)


def test_a_card_shows_its_image_and_a_placeholder_for_a_broken_one(visit, site):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    site.answers["/red.svg"] = [(200, picture, {"Content-Type": "image/svg+xml"})]
    rows = f"id,title,price,image\n1,Red Kite,1,{site.url}/red.svg\n2,Blue Kite,1,{site.url}/no.png\n"
    tab = visit(config={"products": rows}).say("kite")
    expect(tab.cards.filter(has_text="Red").locator("img")).to_have_js_property("naturalWidth", 9)
    expect(tab.cards.filter(has_text="Blue").locator(".picture svg")).to_be_visible()


def test_a_photo_on_shopifys_cdn_is_asked_for_at_the_size_of_a_card(visit):
    tab = visit(config={"products": "id,title,price,image\n1,Kite,1,https://cdn.shopify.com/kite.jpg?v=7\n"})
    tab.page.route("https://cdn.shopify.com/**", lambda route: route.abort())
    with tab.page.expect_request("https://cdn.shopify.com/**") as photo:
        tab.say("kite")
    assert photo.value.url.endswith("/kite.jpg?v=7&width=200")


def test_shopify_gets_the_picked_variant_and_never_a_guess(visit, site):
    tab = visit(config=with_variants(site), head=SHOPIFY_ACTIONS).say("Lantern Shirt")
    tab.page.evaluate(
        "results.push({userErrors: [], warnings: [{code: 'DISCOUNT_NOT_FOUND', message: 'x'}]})"
    )
    tab.record("added")
    tab.button("Add: Lantern Shirt").click()
    expect(tab.cards.first).to_contain_text("Choose an option first.")
    tab.cards.first.get_by_role("combobox").select_option("M")
    with tab.page.expect_response("**/events") as counted:
        tab.button("Add: Lantern Shirt").click()
    expect(tab.button("Added: Lantern Shirt")).to_be_focused()
    line = {"merchandiseId": "gid://shopify/ProductVariant/12", "quantity": 1}
    assert tab.page.evaluate("changes") == [{"lines": [line]}]
    assert (counted.value.status, counted.value.request.post_data_json) == (204, {"type": "cart"})
    assert tab.heard()[0][1]["variant"]["id"] == "12"


def test_a_shopify_refusal_is_shown_even_when_it_is_only_a_warning(visit, site):
    tab = visit(config=with_variants(site), head=SHOPIFY_ACTIONS).say("Lantern Mug")
    tab.page.evaluate(
        """results.push({userErrors: [{message: "Limit of one."}]},
        {userErrors: [], warnings: [{code: "MERCHANDISE_OUT_OF_STOCK", message: "Just sold out."}]})"""
    )
    for reason in ("Limit of one.", "Just sold out."):
        tab.button("Add: Lantern Mug").click()
        expect(tab.cards.first.locator(".problem")).to_have_text(reason)
        expect(tab.status).to_have_text(reason)
    assert not tab.calls("POST", "/events")


def test_without_actions_shopify_is_posted_to_and_the_theme_told_to_refresh(visit, site):
    refusal = {"status": 422, "message": "Cart Error", "description": "Only 1 was added."}
    site.answers["/th/cart/add.js"] = [(200, {"items": []}, {}), (422, refusal, {}), (200, "<html>", {})]
    tab = visit(config=with_variants(site), head=SHOPIFY_AJAX).say("Lantern Mug")
    for shown in ("Added", "Only 1 was added.", "could not be added"):
        tab.cards.first.get_by_role("button").click()
        expect(tab.cards.first).to_contain_text(shown)
    assert site.calls[0][1] == {"items": [{"id": 21, "quantity": 1}]}
    assert tab.page.evaluate("refreshed") == 2


def test_woocommerce_gets_its_nonce_and_the_options_when_it_asks_for_them(visit, site):
    site.answers[WOO_CART] = [(200, {}, {"Nonce": "n1"})]
    missing = {"code": "woocommerce_rest_missing_variation_data", "message": "Missing"}
    site.answers[f"{WOO_CART}/add-item"] = [(400, missing, {}), (201, {"items": []}, {})]
    tab = visit(config=with_variants(site), head=WOOCOMMERCE, body_class="woocommerce-js").say(
        "Lantern Shirt"
    )
    tab.cards.first.get_by_role("combobox").select_option("S")
    tab.button("Add: Lantern Shirt").click()
    expect(tab.cards.first).to_contain_text("Added")
    assert [(body, headers["Nonce"]) for _, body, headers in site.calls[1:]] == [
        ({"id": 11, "quantity": 1, "variation": []}, "n1"),
        ({"id": 11, "quantity": 1, "variation": [{"attribute": "Size", "value": "S"}]}, "n1"),
    ]
    assert tab.page.evaluate("fired") == ["wc-blocks_added_to_cart", "wc_fragment_refresh"]


def test_a_woocommerce_refusal_is_shown_without_its_markup(visit, site):
    site.answers[WOO_CART] = [(200, {}, {"Nonce": "n1"})]
    message = "<b>Sorry</b> &quot;Mug&quot; isn&#039;t in stock."
    site.answers[f"{WOO_CART}/add-item"] = [(400, {"code": "out_of_stock", "message": message}, {})]
    tab = visit(config=with_variants(site), head=WOOCOMMERCE, body_class="woocommerce-js").say("Lantern Mug")
    tab.button("Add: Lantern Mug").click()
    expect(tab.cards.first.locator(".problem")).to_have_text('Sorry "Mug" isn\'t in stock.')
    assert tab.page.evaluate("fired") == []


def test_without_variant_ids_a_card_has_a_link_and_an_event_that_the_page_can_take_over(visit, site):
    tab = visit(head=SHOPIFY_ACTIONS).say("Pikachu plush")
    link = tab.cards.get_by_role("link", name="View")
    expect(link).to_have_attribute("href", "https://shop.example/products/pikachu-plush")
    tab.record("product")
    tab.page.evaluate("document.addEventListener('shopmem:product', event => event.preventDefault())")
    with tab.page.expect_request("**/events") as counted:
        link.click()
    assert counted.value.post_data_json == {"type": "click"}
    assert tab.heard()[0][1]["product"]["id"] == "p1"
    assert tab.page.url == f"{site.url}/"


def test_a_custom_cart_is_believed_only_when_the_page_answers(visit):
    tab = visit(attributes='data-cart="custom"').say("Pikachu plush")
    tab.button("Add: Pikachu").click()
    expect(tab.cards).to_contain_text("could not be added")
    tab.page.evaluate(
        """window.answers = [() => Promise.reject(new Error("Members only.")), async () => {}];
        document.addEventListener("shopmem:add", event => event.detail.respondWith(answers.shift()()))"""
    )
    for shown in ("Members only.", "Added"):
        tab.button("Add: Pikachu").click()
        expect(tab.cards).to_contain_text(shown)
