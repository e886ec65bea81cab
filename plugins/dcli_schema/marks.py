"""Finds what settles the decimal mark of a number such as 1,250."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dcli import Column
from dcli_schema.measures import Units
from dcli_schema.pooling import spread
from dcli_text import header_text
from dcli_units.spellings import MONEY_WORDS

_SHOWS_MARK = re.compile(r"[.,](?:[0-9]{1,2}|[0-9]{4,})(?![0-9])|[.,][0-9]{3}[.,]|(?:(?<![0-9])0|[0-9]{4})[.,]")
"""Finds the numbers that, unlike 1,234, leave no doubt which mark is the decimal one."""
_DECIMAL = re.compile(r"-?[0-9]+[.,][0-9]{1,2}")
_MONEY = frozenset(MONEY_WORDS.split())
_NEIGHBOURS = 200


def marks_shown(wanted: Iterable[Column], columns: Sequence[Column], units: Units) -> dict[str, list[str]]:
    """Return by id some numbers that show a column's decimal mark: its own, or else its table's quantities."""
    tables = defaultdict[str, list[Column]](list)
    for column in columns:
        if units[column.id] or not _MONEY.isdisjoint(header_text(column.name).split()):  # Elsewhere 8,10 may be a list.
            tables[column.table or column.id].append(column)

    def beside(column: Column) -> list[str]:
        cells = (cell for other in tables[column.table or column.id] for cell in other.values[:_NEIGHBOURS])
        return spread(filter(_DECIMAL.fullmatch, cells))

    return {column.id: spread(filter(_SHOWS_MARK.search, column.values)) or beside(column) for column in wanted}
