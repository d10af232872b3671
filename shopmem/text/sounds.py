"""Reduces a name to its consonants, which survive when it is written in katakana or Thai.

Consonants that such spellings confuse share a letter, and "a" stands for an opening vowel. So "Google"
and グーグル are both "kkr". R after a vowel, h, w and y come and go, and are left out.
"""

import re


def _table(**letters: str) -> dict[str, str]:
    return {letter: sound for sound, group in letters.items() for letter in group}


_CONSONANTS = _table(
    k="cgkqカキクケコガギグゲゴกขคฆ",
    s="jszサシスセソザジズゼゾจฉชซศษส",
    t="dtタチツテトダヂヅデドดตถทธฎฏ",
    b="bvバビブベボヴบ",
    p="pパピプペポปผพภ",
    f="fフฝฟ",
    m="mマミムメモม",
    n="nナニヌネノンงณน",
    r="lrラリルレロรลฬ",
)
_SPELLINGS = {"x": "ks", "ph": "f", "ng": "n", "ck": "k", "chr": "kr", "ch": "t", "ce": "se", "ci": "si"}
_SPELLING = re.compile("|".join(_SPELLINGS))
_UNSPOKEN = re.compile(r"(?<=[aeiou])r(?![aeiouy])|gh|(.)(?=\1)")
_FOREIGN = re.compile("[ァ-ー]+|[ก-๎]+")
_FOREIGN_UNSPOKEN = re.compile(".์|^[เแโใไ]|(?<=ン)グ")


def latin_sound(word: str) -> str:
    return _consonants(_SPELLING.sub(lambda found: _SPELLINGS[found[0]], _UNSPOKEN.sub("", word)))


def foreign_sound(word: str) -> str:
    """Empty unless the word is all katakana or all Thai."""
    return _consonants(_FOREIGN_UNSPOKEN.sub("", word)) if _FOREIGN.fullmatch(word) else ""


def _consonants(word: str) -> str:
    opening = "a" if word.startswith(tuple("aeiouアイウエオอ")) else ""
    return opening + "".join(_CONSONANTS.get(letter, "") for letter in word)
