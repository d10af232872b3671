import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shopmem.text import fold, word_spans, words


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("Pokémon", "pokemon"),
        ("ＤＡＮ ﾀﾞﾝ", "dan ダン"),
        ("Straße Søren", "strasse soren"),
        ("Kiki’s", "kiki's"),
        ("น้ำ", "น้ำ"),
        ("เเมว", "แมว"),
        ("Gore™Tex", "gore tex"),
        ("a\ud800\u200bb", "ab"),
    ],
)
def test_fold_keeps_only_what_tells_words_apart(typed, folded):
    assert fold(typed) == folded


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's under 1,500.50?", ["what's", "under", "1,500.50"]),
        ("มีน้ำหอมJBLไหม", ["มี", "น้ำหอม", "jbl", "ไหม"]),
        ("𠮷と猫", ["𠮷", "と", "猫"]),
        ("किताब है", ["किताब", "है"]),
    ],
)
def test_words_are_found_with_and_without_spaces(text, expected):
    assert words(text) == expected


@settings(derandomize=True, max_examples=200)
@given(st.text())
def test_spans_are_in_order_and_inside_the_text(text):
    edges = [0, *(edge for span in word_spans(fold(text)) for edge in span), len(fold(text))]
    assert edges == sorted(edges)
