from itertools import chain, pairwise

from hypothesis import given
from hypothesis import strategies as st

from shopmem.responders.claude.markers import REJECT, Markers

WORDS = ["Volume 3", " is new", "ใหม่", ".", " [sic]", " a[0]", "\n"]
MARKS = {" [[2]]": [2], "[[10]]": [10], " [[1, 3]]": [1, 3], " [[none]]": [REJECT]}


@given(st.lists(st.sampled_from([*WORDS, *MARKS])), st.lists(st.integers(0, 80)))
def test_markers_are_read_and_never_shown_however_the_text_is_split(parts, cuts):
    text, markers, edges = "".join(parts), Markers(), [0, *sorted(cuts), None]
    shown, found = zip(*(markers.feed(text[start:end]) for start, end in pairwise(edges)), strict=True)
    assert "".join(shown) + markers.finish() == "".join(part for part in parts if part in WORDS)
    assert list(chain(*found)) == [number for part in parts for number in MARKS.get(part, [])]


def test_a_marker_that_is_cut_off_is_dropped():
    markers = Markers()
    assert markers.feed("Try this [[1")[0] + markers.finish() == "Try this"
