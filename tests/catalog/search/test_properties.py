from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from shopmem.text import fold, words
from tests.catalog.search.shops import COMICS, HARDWARE, NOW, OUTDOOR


def text_of(product):
    options = [
        value for variant in product.variants for value in (variant.sku or "", *variant.options.values())
    ]
    return " ".join(
        [product.title, product.brand, product.description, *product.categories, *product.tags, *options]
    )


def queries(products):
    """A few words of one product, among words of others and noise."""
    everything = sorted({word for product in products for word in text_of(product).split()})
    noise = st.sampled_from(everything) | st.text(max_size=8) | st.just("0812345678")
    own = st.sampled_from(products).flatmap(
        lambda product: st.lists(
            st.sampled_from(text_of(product).split()), min_size=1, max_size=4, unique=True
        )
    )
    return st.builds(lambda own, noise: " ".join(own + noise), own, st.lists(noise, max_size=1))


@settings(max_examples=300)
@given(st.data())
def test_a_subject_holds_only_catalog_words_and_matches_again(comics, hardware, outdoor, data):
    shop, products = data.draw(st.sampled_from([(comics, COMICS), (hardware, HARDWARE), (outdoor, OUTDOOR)]))
    results = shop.search(data.draw(queries(products)))
    assert (results.subject is not None) == (results.outcome == "matched")
    if results.subject:
        texts = [fold(text_of(product)) for product in products]
        assert any(all(word in text for word in words(results.subject)) for text in texts)
        assert shop.search(results.subject).outcome == "matched"


def test_every_product_is_found_by_its_title(comics, hardware, outdoor):
    for shop, products in ((comics, COMICS), (hardware, HARDWARE), (outdoor, OUTDOOR)):
        assert [shop.titles(product.title)[0] for product in products] == [each.title for each in products]


@settings(max_examples=100)
@given(queries(COMICS), st.sampled_from(["relevance", "cheapest", "dearest", "newest"]), st.integers(80, 110))
def test_filters_and_sorts_change_neither_the_verdict_nor_the_subject(comics, text, sort, most):
    plain, selected = comics.search(text), comics.search(text, sort=sort, max_price=Decimal(most), limit=50)
    assert (selected.outcome, selected.subject) == (plain.outcome, plain.subject)
    prices = [product.price_at(NOW) for product in selected.products]
    assert selected.relaxed or all(price <= most for price in prices)
    assert sort != "cheapest" or prices == sorted(prices)


ANY_TEXT = st.text() | st.text("dan 12/.,'\"x-=|¦\tวันพีซำ่ๆワンーピ海贼㍿½İß\ud800", max_size=30)


@settings(max_examples=300)
@given(ANY_TEXT, ANY_TEXT)
def test_any_text_gets_a_verdict(comics, text, refinement):
    results = comics.search(text, refinements=(refinement,), in_stock=True)
    assert bool(results.products) == (results.outcome != "miss")
    assert all(0 <= start < end <= len(fold(text)) for start, end in comics.index.names_in(text))
    assert comics.titles("frieren", refinements=(refinement,))
