"""Brings a column's cells into the unit of its field."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from dcli import Column
from dcli_schema.layout import Field
from dcli_schema.pooling import spread
from dcli_units import Quantity, Unit, converter, quantities
from dcli_values import is_blank

_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_SHOWS_MARK = re.compile(r"[.,](?:[0-9]{1,2}|[0-9]{4,})(?![0-9])|[.,][0-9]{3}[.,]|(?:(?<![0-9])0|[0-9]{4})[.,]")
"""Finds the numbers that, unlike 1,234, leave no doubt which mark is the decimal one."""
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
    says_it = (quantity and quantity.unit) or source == target or cell.rstrip().lower().endswith(source.symbol.lower())
    return cell if says_it or not any(map(str.isdigit, cell)) else f"{cell} {source.symbol}"


def rewrite(cells: Sequence[str], column: Column, unit: Unit | None, field: Field) -> list[str]:
    """Return some of a column's cells as its field holds them. The column's sample settles the decimal mark."""
    if not (field.rewrite and field.unit):
        return list(cells)
    read = quantities(chain(cells, spread(filter(_SHOWS_MARK.search, column.values))), unit)
    new = {cell: _rewritten(cell, read.get(cell), unit, field.unit) for cell in set(cells)}
    return list(map(new.__getitem__, cells))
