"""Brings a column's cells into the unit of its field."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain

from dcli_schema.layout import Field
from dcli_units import Quantity, Unit, converter, known_unit, quantities
from dcli_values import is_blank

_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_LAST_WORD = re.compile(r"[^\W\d]*$")
_DIGITS = 12
"""Significant digits of a converted number: more than a measurement has, and fewer than show rounding noise."""


def _rewritten(cell: str, quantity: Quantity | None, unit: Unit | None, target: Unit) -> str:
    source = (quantity and quantity.unit) or unit
    if source is None or is_blank(cell):
        return cell
    if quantity and source == target:
        return cell if _PLAIN.fullmatch(cell) and Decimal(cell) == Decimal(quantity.number) else quantity.number
    convert = converter(source, target) if quantity else None
    if quantity and convert and math.isfinite(number := convert(float(quantity.number))):
        if source.expression != target.expression and "deg" in str(source.expression):
            number = round(number, _DIGITS - 3)  # An offset leaves noise where zero should be.
        return format(Decimal(f"{number + 0:.{_DIGITS}g}"), "f")
    # What cannot be converted, such as 5-6 or a price in another currency, stays and says its own unit.
    ending = cell.rstrip(" .")
    named = ending.lower().endswith(source.symbol.lower()) or known_unit(_LAST_WORD.findall(ending[-20:])[0])
    says_it = (quantity and quantity.unit) or source == target or named
    return cell if says_it or not any(map(str.isdigit, cell)) else f"{cell} {source.symbol}"


def rewrite(
    cells: Sequence[str], shown: Iterable[str], unit: Unit | None, field: Field, stored: Iterable[str] = ()
) -> list[str]:
    """Return some of a column's cells as its field holds them.

    ``shown`` are numbers that show the decimal mark. The ``stored`` cells were numbers in the file, and have a point.
    """
    if not (field.rewrite and field.unit):
        return list(cells)
    read = quantities(chain(cells, shown), unit) | quantities(chain(stored, ["0.5"]), unit)
    new = {cell: _rewritten(cell, read.get(cell), unit, field.unit) for cell in set(cells)}
    return list(map(new.__getitem__, cells))
