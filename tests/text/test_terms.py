import pytest

from shopmem.text.dictionary import is_common
from shopmem.text.terms import Analyzer

terms = Analyzer("en").terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("5 gal.", "5-Gallons"),
        ('24"', "24 inches"),
        ("1.9 cu. ft.", "1,9 cubic feet"),
        ("1,000 lbs", "1000lb"),
        ("Vol. 03", "vol ๓"),
        ("men's shelves", "mens shelf"),
        ("boxes", "box"),
    ],
)
def test_the_same_thing_has_the_same_terms(one, other):
    assert terms(one) == terms(other)


@pytest.mark.parametrize(
    ("one", "other"), [("boxing", "box"), ("news", "new"), ("in", "inch"), ("1/2", "12"), ("ハン", "パン")]
)
def test_different_things_do_not(one, other):
    assert terms(one) != terms(other)


def test_everyday_words_are_told_from_names_and_slips():
    assert all(is_common(word, "es") for word in ("abandon", "bread", "kettles", "zoo", "pecera"))
    assert not any(is_common(word, "en") for word in ("pecera", "frieren", "jaket", "rea", "", "แมว"))
