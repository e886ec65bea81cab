"""Units in cells, such as ``1248 CC`` and ``$12.50``, and the unit of a whole column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from dcli import Column
from dcli_units.headers import split_header
from dcli_units.spellings import SHARED_SIGNS
from dcli_units.units import Unit, as_change, known_unit, parse_unit
from dcli_values import is_blank, numbers

_MARKED = re.compile(
    r"(?P<sign>[-−]?)(?:(?P<before>[A-Z]{0,2}[$€£¥₹₽₩₺₪]|[A-Z]{3}(?= )) ?)?"
    r"(?P<number>[-−]?[.,]?[0-9](?:[0-9.,'’ ]{0,30}[0-9])?)"
    r" ?(?P<after>[^\s0-9.,:+-].{0,30})?"
)


class Quantity(NamedTuple):
    """A cell that is a number."""

    number: str
    """In the canonical spelling of `dcli_values`."""
    unit: Unit | None
    """The unit that the cell itself names."""


def _split(cell: str, stated: Unit | None) -> tuple[str, Unit | None]:
    if cell.replace(".", "").isdigit():
        return cell, None
    text = " ".join(cell.split())
    if (match := _MARKED.fullmatch(text)) and (match["before"] or match["after"]):
        sign, after = match["before"], match["after"]
        if stated and stated.symbol in SHARED_SIGNS.get(sign or after, ()) and not (sign and after):
            return match["sign"] + match["number"], stated
        if unit := known_unit(f"{sign or ''} {after or ''}".strip()):
            change = stated and stated.symbol.startswith("delta")
            return match["sign"] + match["number"], as_change(unit) if change else unit
    return text, None


def quantities(cells: Iterable[str], stated: Unit | None = None) -> dict[str, Quantity]:
    """Read those cells of one column that are numbers. ``stated`` settles which dollar a ``$`` is."""
    parts = {cell: _split(cell, stated) for cell in set(cells)}
    # A sign that is left, as in ($12), is not read: the number would lose its currency.
    spelt = numbers.spellings({text for text, _ in parts.values() if not _SIGNED.search(text)})
    return {cell: Quantity(spelt[text], unit) for cell, (text, unit) in parts.items() if text in spelt}


_SIGNED = re.compile(r"[$€£¥₹₽₩₺₪%]|[A-Z]{3}")
_MAY_BE_MARKED = re.compile(r"\s*(?:[-−]?[A-Z]{0,3} ?[$€£¥₹₽₩₺₪]|[A-Z]{3} [0-9]|[-−0-9.,'’\s]{1,32}[^-\s0-9.,:+])")


def unit_of(column: Column) -> Unit | None:
    """Return the unit of a column's numbers: from its metadata, else its header, else most of its cells.

    A header is believed only above numbers. Bare numbers among cells in several units have no known unit.
    """
    stated = parse_unit(column.unit) if column.unit else split_header(column.name)[1]
    if column.unit and stated and stated.expression:
        return stated
    if stated is None and not any(map(_MAY_BE_MARKED.match, column.values)):
        return None
    read = quantities(column.values, stated)
    found = [read[cell] for cell in column.values if cell in read]
    if 2 * len(found) < sum(not is_blank(cell) for cell in column.values if cell not in read) + len(found):
        return stated if column.unit else None
    marks = Counter(quantity.unit for quantity in found if quantity.unit)
    bare = sum(quantity.unit is None and quantity.number != "0" for quantity in found)
    if (stated and (bare or stated.expression)) or marks.total() <= bare:
        return stated
    usual = min(marks, key=lambda unit: (-marks[unit], unit.symbol))
    return None if bare and (len(marks) > 1 or len(usual.symbol) == 1) else usual  # 5m beside 200 may be millions.
