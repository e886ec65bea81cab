"""The words of headers and descriptions, and their stems. Shared by what profiles, names and scores columns."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any

from dcli_text import header_text

__all__ = ["STOP_WORDS", "split_words", "stem", "stems"]

_STOP_WORDS = (
    "a about above after all also an and any are as at be been before being below between both but by can could did do "
    "does e eg each either etc for from g had has have here how i ie if in into is it its many may much of on or other "
    "our over s per should so some such than that the their them then there these they this those to under up was we "
    "were what when where whether which while who whose will with within would yet you your "
    "de del der des di die du el en et la le les und van von"
)
STOP_WORDS = frozenset(_STOP_WORDS.split())
_ENDINGS = re.compile(r"\(s\)|['’]s\b")
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~\u00a1-\u00a9\u00ab-\u00b1\u00bb\u2010-\u2027\u3001\u3002\uff08\uff09]+")


@lru_cache(maxsize=2**16)
def split_words(text: str) -> tuple[str, ...]:
    """Return the words of a header or a sentence in lower case, spelt as they stand."""
    return tuple(filter(None, _SEPARATORS.split(_ENDINGS.sub("", header_text(text)))))


@cache
def _stemmer() -> Any:
    import snowballstemmer

    return snowballstemmer.stemmer("english")


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Return the Snowball stem of a lower-case word."""
    return str(_stemmer().stemWord(word))


def stems(text: str) -> list[str]:
    """Return the stems of a text's words, less the stop words."""
    return [stem(word) for word in split_words(text) if word not in STOP_WORDS]
