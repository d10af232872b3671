"""What layered memory will not carry forward, even when the shopper has typed it."""

import re

BLANK = "*"

_DIGITS = re.compile(r"\d\d\d")
_GAP = r"[ .\-–]{0,2}"
_CARD = re.compile(rf"(?<![A-Za-z\d])\d(?:{_GAP}\d){{12,18}}(?!\d)|\d{{4}}(?:{_GAP}\d{{4}}){{3}}")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b", re.I)
_NATIONAL_ID = re.compile(r"\b\d{3}-\d\d-\d{4}\b|\d[ -]\d{4}[ -]\d{5}[ -]\d\d[ -]\d|\d{3}\.\d{3}\.\d{3}-\d\d")
_IS = r"(?:\W|is|was|code|number|es|é|est|ist|คือ|は|是){0,6}"
_PASSWORD = re.compile(
    rf"""(?=[abcmopsรパ密])(?:  # a quick way past most characters
        (?:pass(?:word|code|wort)|contraseña|senha|mot\ de\ passe|รหัสผ่าน|パスワード|密[码碼])
            (?:\ (?:for|on|to)\ [^.:=]{{1,30}}?(?=\ is\b|:))? {_IS} \S+
      | \b(?:cvv2?|cvc|otp|security\ code|ssn) {_IS} \d{{3,}}
      | \b(?:(?-i:PIN)|(?<=my\ )pin|pin(?=\ ?(?:[:=]|is|code|number))) {_IS} \d{{3,}}  # shops sell pins
      | \b(?:passport|bank\ account|account\ number) {_IS} [a-z]*\d[\d -]{{4,}}
    )""",
    re.I | re.X,
)
_EMAIL = re.compile(r"[\w.+-]@[\w-]+\.\w")
_PHONE = re.compile(
    r"(?<![A-Za-z\d#-])(?:(?:\+|0(?!00))(?:[ ().-]{0,2}\d){8,}|\(?\d{3}[ ).-]+\d{3}[ .-]\d{4}\b)"
)
_LONG_NUMBER = re.compile(rf"\d(?:{_GAP}\d){{12}}")


def redact(text: str) -> str:
    """The text with card, bank and identity numbers and passwords blanked out."""
    if _DIGITS.search(text):
        text = _IBAN.sub(lambda found: BLANK * 4 if _is_iban(found[0]) else found[0], text)
        text = _CARD.sub(lambda found: BLANK * 4 if _is_card(found[0]) else found[0], text)
        text = _NATIONAL_ID.sub(BLANK * 4, text)
    return _PASSWORD.sub(BLANK * 4, text)


def is_sensitive(value: str) -> bool:
    """Stricter than `redact`, since a fact can last a month: contact details and mistyped cards count."""
    return redact(value) != value or any(kind.search(value) for kind in (_EMAIL, _PHONE, _LONG_NUMBER))


def _is_card(text: str) -> bool:
    """Luhn's check, which tells most cards from tracking numbers. An expiry date may have run on."""
    digits = [int(digit) for digit in text if digit.isdecimal()]
    return any(
        sum(sum(divmod(digit * (1 + at % 2), 10)) for at, digit in enumerate(reversed(number))) % 10 == 0
        for number in (digits, digits[:16])
    )


def _is_iban(text: str) -> bool:
    """Its check digits. The pattern can take in a short word or two after it."""
    groups = text.split()
    codes = ("".join(groups[: len(groups) - extra]) for extra in range(3))
    return any(
        int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97 == 1
        for code in codes
        if len(code) >= 15 and code.isascii()
    )
