"""Pools columns with equal headers, so that many sources cost no more to match than their distinct attributes."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from dcli import Column
from dcli.tables import header_key
from dcli_proclaim.phrases import is_placeholder
from dcli_values import is_blank

_VALUES = 300
_NUMBER_LIKE = re.compile(r"[^0-9]{0,4}[0-9]")


def _number_like(column: Column) -> bool | None:
    """Say whether most of a column's cells start with a number; None if it is blank."""
    cells = set(column.values)
    digits = sum(1 for _ in filter(_NUMBER_LIKE.match, cells))
    if 2 * digits > len(cells):
        return True
    filled = sum(not is_blank(cell) for cell in cells)
    return 2 * digits > filled if filled else None


def _position(header: str) -> float:
    """Return the position that a header such as ``col3`` may stand for; infinity for a real name."""
    return float("".join(re.findall("[0-9]", header)) or 0) if is_placeholder(header) else math.inf


def pools(columns: Sequence[Column], by_name_alone: bool) -> list[list[Column]]:
    """Group columns by header, as published, or also by their metadata and by whether they hold numbers."""
    key, position = cache(header_key), cache(_position)
    widths = Counter(column.table for column in columns)
    named = defaultdict[object, list[Column]](list)
    for column in columns:
        metadata = () if by_name_alone else (column.description, column.unit)
        positional = position(column.name) <= widths[column.table]
        named[column.id if positional else (key(column.name), *metadata)].append(column)
    if by_name_alone:
        return list(named.values())
    found: list[list[Column]] = []
    for members in named.values():
        kinds = defaultdict[bool | None, list[Column]](list)
        for column in members:
            kinds[_number_like(column)].append(column)
        if len(kinds) > 1:
            blank = kinds.pop(None, [])
            max(kinds.values(), key=len).extend(blank)
        found += kinds.values()
    return found


def spread(cells: Iterable[str]) -> list[str]:
    """Return a few hundred cells at even steps through their sorted order."""
    ordered = sorted(cells)
    return ordered[:: len(ordered) // _VALUES + 1]


def pooled(members: Sequence[Column]) -> Column:
    """Return one column that stands for all the members, with an even spread of their cells."""
    if len(members) == 1:
        return members[0]
    descriptions = dict.fromkeys(column.description for column in members if column.description)
    return replace(
        members[0],
        table=None,
        values=spread(cell for column in members for cell in column.values),
        description=". ".join(descriptions) or None,
        unit=next((column.unit for column in members if column.unit), None),
    )
