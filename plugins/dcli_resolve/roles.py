"""Recognises the few kinds of column that rarity alone misjudges."""

from __future__ import annotations

import re
from enum import Enum

from dcli_resolve.lines import Lines
from dcli_text.folding import header_text

_UUID = re.compile(r"[0-9a-f]{8}(?: ?[0-9a-f]{4}){3} ?[0-9a-f]{12}")
_COUNTER = re.compile(r"(\D*)(\d{1,18})")
_STAMP = re.compile(r"\b(creat|updat|modif|import|insert|regist|sign ?up|added|last |load|ingest|export)")
_STREETS = "ad+res+e?|addr|street|house|stra(ss|ß)e|rue|calle|direcci[oó]n"
_AREAS = "city|town|suburb|county|state|province|country|post ?code|postal|zip|zipcode|plz|ort|stadt|ville|ciudad"
_STREET, _PLACE = re.compile(rf"\b({_STREETS})\d*\b"), re.compile(rf"\b({_STREETS}|{_AREAS})\d*\b")
_GIVEN_NAME = re.compile(r"\b((first|given|fore|christian|f) ?names?|vorname|pr[eé]nom|voornaam)\b|^(first|given)$")
_NAME = re.compile(
    r"^((full|customer|client|contact|person|patient|member) ?)?name$|^(customer|contact|person|nombre)$"
)
_VARIANT = re.compile(
    r"^((product|item|variant|shoe) )?(size|colou?r|variant|flavou?r|gr(ö|oe)(ß|ss)e|farbe|taille|couleur|talla)$"
)
_NO_PLACE = re.compile(r"mail\b|\b(ip|web|birth)\b")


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


def is_place(name: str) -> bool:
    """Say whether a header names part of a postal address."""
    text = header_text(name)
    return bool(_PLACE.search(text)) and not _NO_PLACE.search(text)


def is_variant(name: str) -> bool:
    """Say whether a header names what tells the variants of one product apart."""
    return bool(_VARIANT.search(header_text(name)))


def residents(names: list[str]) -> list[int]:
    """Return the places of the headers that name who is at a street address: given names, or else whole ones."""
    texts = list(map(header_text, names))
    if not any(_STREET.search(text) and not _NO_PLACE.search(text) for text in texts):
        return []
    given, whole = ([i for i, text in enumerate(texts) if kind.search(text)] for kind in (_GIVEN_NAME, _NAME))
    return given or whole
