"""One form for all the ways in which the same text gets typed."""

import re
import unicodedata

# Accents, Hebrew and Arabic vowel points, invisible characters and halves of surrogate pairs.
_DROPPED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u0670"
    "\xad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\ud800-\udfff]"
)
# Signs that decomposition would spell out, joining them to the word before.
_SIGNS = re.compile("[™℠´]")
_UNDECOMPOSED = {
    **{"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"},
    **{"’": "'", "‘": "'", "“": '"', "”": '"', "⁄": "/"},
    # Decomposition splits the Thai vowel am, which ICU's dictionary needs whole. People type ae as two e.
    **{"\u0e4d\u0e32": "\u0e33", "\u0e40\u0e40": "\u0e41"},
}
_REPLACED = re.compile("|".join(_UNDECOMPOSED))


def fold(text: str) -> str:
    """Drops letter case, width and accents. Thai marks and kana voicing stay: they tell words apart."""
    if text.isascii():
        return text.lower()
    text = _SIGNS.sub(lambda sign: "'" if sign[0] == "´" else " ", text)
    text = _DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _REPLACED.sub(lambda found: _UNDECOMPOSED[found[0]], unicodedata.normalize("NFC", text))
