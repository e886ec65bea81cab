"""Removes the differences between two spellings that say nothing, in any script."""

from __future__ import annotations

import re
import unicodedata

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Marks that writers leave out at will: accents, Hebrew and Arabic vowel points, and variation selectors.
# The marks of Indic scripts, Thai and kana spell the word, and stay.
_OPTIONAL_MARKS = (range(0x300, 0x370), range(0x591, 0x5C8), range(0x64B, 0x660), range(0xFE00, 0xFE10))
_PLAIN_LETTERS = dict(zip("øłđðħı", "olddhi", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th", "\u0640": ""}


class _Folds(dict[int, str]):
    """A table for `str.translate` that works each character out when it first appears."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if category == "Cf" or (category == "Mn" and any(code in marks for marks in _OPTIONAL_MARKS)):
            folded = ""
        elif category == "Nd":
            folded = str(unicodedata.digit(char))
        elif category[0] in "LMN" or category == "So":
            folded = _PLAIN_LETTERS.get(char, char)
        else:
            folded = " "
        self[code] = folded
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Return ``text`` in lower case, without accents or punctuation, and with single spaces."""
    if text.isascii():
        return " ".join(text.lower().translate(_FOLDS).split())
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(unicodedata.normalize("NFC", decomposed.translate(_FOLDS)).split())


def words(text: str) -> list[str]:
    """Return the folded words of ``text``."""
    return fold(text).split()


def tidy(text: str) -> str:
    """Return ``text`` as a language model should read it: composed accents and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))
    return " ".join(text.split())


def header_text(name: str) -> str:
    """Return a column name as lower-case words: ``unitPrice`` and ``UNIT_PRICE`` give ``unit price``."""
    return tidy(_CAMEL_HUMP.sub(" ", name).replace("_", " ").lower())
