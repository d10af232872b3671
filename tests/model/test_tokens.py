from hypothesis import given
from hypothesis import strategies as st

from shopmem.model.tokens import Tokens


def test_special_and_huge_texts_are_counted(tokens):
    assert tokens.count("hello world") == 2
    assert tokens.count("<|endoftext|>") > 1
    assert tokens.count(" " * 1_000_000) == 1_000_000


@given(st.lists(st.text(max_size=40), max_size=8), st.integers(0, 100))
def test_as_many_whole_parts_are_kept_as_fit(tokens, parts, budget):
    kept = tokens.fitting(parts, budget)
    assert kept == parts[: len(kept)]
    assert sum(map(tokens.count, kept)) <= budget
    assert kept == parts or sum(map(tokens.count, parts[: len(kept) + 1])) > budget


@given(st.text(), st.integers(0, 30))
def test_a_clipped_text_fits(tokens, text, budget):
    clipped = tokens.clip(text, budget)
    assert text.startswith(clipped)
    assert tokens.count(clipped) <= budget


def test_without_the_vocabulary_bytes_are_the_count(monkeypatch):
    monkeypatch.setattr(Tokens, "load", lambda self: None)
    assert Tokens().fitting(["hello", "สวัสดี"], 20) == ["hello"]
