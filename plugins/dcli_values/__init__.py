"""Reads a column's cells as numbers or dates, however they are spelt. For comparing only, never for output.

A column is judged as a whole, by its distinct cells, so the order and repeats of rows change nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

from dcli_values import dates, numbers

__all__ = ["FILLERS", "Kind", "Parsed", "canonical", "is_blank", "parse"]

Kind = Literal["number", "date", "text"]

FILLERS = frozenset(
    {"", "n/a", "n.a.", "n.a", "na", "nan", "nat", "null", "(null)", "<null>", "<na>", "\\n", "none", "nil"}
    | {"unknown", "[unknown]", "undefined", "missing", "(blank)", "not available", "not applicable", "tbd"}
    | {"#n/a", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}
)


@dataclass(frozen=True)
class Parsed:
    """A column as it was understood, with one entry a cell."""

    kind: Kind
    texts: list[str]
    """What `canonical` returns."""
    values: list[float | None]
    """Each number, or each date as days since 1970. None for any other cell."""


def is_blank(cell: str) -> bool:
    """Say whether a cell is empty, or a filler such as ``n/a``, ``null`` or ``-``."""
    return cell.strip().lower() in FILLERS or not cell.strip(" -–—?._")


def _tidied(cells: Iterable[str]) -> list[str]:
    return [" ".join((cell if cell.isascii() else normalize("NFC", cell)).split()) for cell in cells]


def _read(texts: Iterable[str], kind: Literal["number", "date"] | None = None) -> tuple[Kind, dict[str, str]]:
    """Return a column's kind, which is that of most of its distinct cells, and the spelling of each such cell."""
    likely, others = list[str](), list[str]()
    for text in dict.fromkeys(texts):
        # Every spelling of either kind has a digit near one end, which spares most text any closer look.
        (likely if text[-1:].isdigit() or text[:1].isdigit() or numbers.wrapped(text) else others).append(text)
    if kind:
        return kind, (numbers if kind == "number" else dates).spellings(likely)
    if len(likely) + 4 * len(FILLERS) < len(others):
        return "text", {}
    filled = len(likely) + sum(not is_blank(text) for text in others)
    if 2 * len(found := numbers.spellings(likely)) > filled:
        return "number", found
    if 2 * len(found := dates.spellings(likely)) > filled:
        return "date", found
    return "text", {}


def canonical(cells: Sequence[str]) -> list[str]:
    """Spell a column in one way: accents composed, spaces single, numbers as 1234.5 and dates as 2024-03-01.

    Codes such as 01001 and +39011, fillers, and cells that are not of the column's kind keep their spelling.
    """
    texts = _tidied(cells)
    _, spelt = _read(texts)
    return list(map(spelt.get, texts, texts)) if spelt else texts


def parse(cells: Sequence[str], kind: Literal["number", "date"] | None = None) -> Parsed:
    """Return a column's kind, unless that is given, and its canonical spelling and values."""
    texts = _tidied(cells)
    found, spelt = _read(texts, kind)
    value, spellings = dates.value if found == "date" else numbers.value, list(map(spelt.get, texts))
    return Parsed(
        found,
        [spelling or text for spelling, text in zip(spellings, texts, strict=True)],
        [value(spelling) if spelling else None for spelling in spellings],
    )
