import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopmem.errors import ShopmemError
from shopmem.memory.tokens import hash_of, parse_reference, reference_of


@given(st.text())
def test_a_reference_is_recognised_however_it_is_typed(token):
    reference = reference_of(hash_of(token))
    typed = f" {reference.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} "
    assert parse_reference(typed) == reference


@pytest.mark.parametrize("typed", ["", "K7QM-2XWD", "K7QM-2XWD-9P4U", "K7QM-2XWD-9P4R-K"])
def test_anything_else_is_refused(typed):
    with pytest.raises(ShopmemError, match="not a reference"):
        parse_reference(typed)
