"""Recognises the few kinds of column that rarity alone misjudges."""

from __future__ import annotations

import re
from enum import Enum

from dcli_resolve.lines import Lines
from dcli_text.folding import header_text

_UUID = re.compile(r"[0-9a-f]{8}(?: ?[0-9a-f]{4}){3} ?[0-9a-f]{12}")
_COUNTER = re.compile(r"(\D*)(\d{1,18})")
_STAMP = re.compile(r"\b(creat|updat|modif|import|insert|regist|sign ?up|added|last |load|ingest|export)")
_GIVEN_NAME = re.compile(r"\b((first|given|fore|christian|f) ?names?|vorname|pr[eé]nom|voornaam)\b|^(first|given)$")


class Bookkeeping(Enum):
    """Whether a column is about its rows, rather than about the things that they describe."""

    NO = 0
    PERHAPS = 1
    """``SO-1021`` or a time of day may be, but may also be all that tells flats or readings apart."""
    YES = 2


def bookkeeping(name: str, values: Lines, rows: int, dates: bool) -> Bookkeeping:
    """Judge a column by its `Field.texts`: UUIDs, running numbers, and when a row was made."""
    if dates and is_stamp(name):
        return Bookkeeping.YES
    if not dates and len(values) <= max(rows, 2):
        return Bookkeeping.NO
    texts = list(values)[1:]
    if dates:
        timed = len(texts) > 0.9 * rows and 2 * sum(len(text) > len("2000 01 01") for text in texts) > len(texts)
        return Bookkeeping.PERHAPS if timed else Bookkeeping.NO
    if all(map(_UUID.fullmatch, texts)):
        return Bookkeeping.YES
    if not all(map(_COUNTER.fullmatch, texts)):
        return Bookkeeping.NO
    prefixes, digits = zip(*(_COUNTER.findall(text)[0] for text in texts), strict=True)
    span = max(map(int, digits)) - min(map(int, digits)) + 1
    if len(set(prefixes)) > 1 or span > (10 * rows if rows > 10 else 2 * rows - 1):
        return Bookkeeping.NO
    return Bookkeeping.YES if span < 2 * rows and not prefixes[0] else Bookkeeping.PERHAPS


def is_stamp(name: str) -> bool:
    """Say whether dates under a header tell when a row was made or changed."""
    return bool(_STAMP.search(header_text(name)))


def is_given_name(name: str) -> bool:
    return bool(_GIVEN_NAME.search(header_text(name)))
