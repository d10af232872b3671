import pytest
from hypothesis import given
from hypothesis import strategies as st

from shopmem.memory.layered.sensitive import is_sensitive, redact


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("card 4111-1111-1111-1111 ok", "1111"),
        ("amex 3782 822463 10005", "822463"),
        ("4111 1111 1111 1111 12 29", "1111"),
        ("บัตร4111111111111111ค่ะ", "1111"),
        ("บัตร378282246310005ค่ะ", "8224"),
        ("カード４１１１１１１１１１１１１１１１", "１１１１"),
        ("pay DE89 3704 0044 0532 0130 00 now", "0532"),
        ("BE68 5390 0754 7034 is mine", "0754"),
        ("it is 078-05-1120", "1120"),
        ("เลข 1-2345-67890-12-1", "67890"),
        ("my password is hunter2", "hunter2"),
        ("the password for the shop is hunter2", "hunter2"),
        ("รหัสผ่านคือ hunter2", "hunter2"),
        ("PIN: 4821, cvv 123", "4821"),
        ("passport number AB1234567", "1234567"),
    ],
)
def test_secrets_are_blanked(text, secret):
    assert secret not in redact(text)
    assert is_sensitive(text)


@pytest.mark.parametrize(
    "value", ["ann@example.com", "+66 81 234 5678", "081-234-5678", "4111 1111 1111 1112"]
)
def test_contact_details_and_mistyped_cards_are_no_facts(value):
    assert is_sensitive(value)


@pytest.mark.parametrize(
    "value",
    [
        "43.5",
        "1,500 - 2,000 baht",
        "order PL-48213",
        "order #000012345",
        "TH77Q204",
        "enamel pin 2024 edition",
        "2027-02-23",
    ],
)
def test_ordinary_values_pass(value):
    assert not is_sensitive(value)


@given(st.text("0123456789", min_size=15, max_size=15), st.sampled_from(["", " ", "-", "."]))
def test_every_valid_card_is_blanked(digits, gap):
    total = sum(sum(divmod(int(digit) * (2 - at % 2), 10)) for at, digit in enumerate(digits))
    card = digits + str(-total % 10)
    assert redact(f"use {gap.join(card[at : at + 4] for at in range(0, 16, 4))} please") == "use **** please"
