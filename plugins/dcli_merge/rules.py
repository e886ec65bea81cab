"""The rules that choose among a cluster's values. Each gives every cell a rank, and the highest rank wins."""

from __future__ import annotations

import csv
from collections.abc import Callable, Sequence
from typing import TypeAlias

import dcli_values
from dcli import Context, InputError, UsageError
from dcli.arrays import codes
from dcli.errors import suggest
from dcli_clustered import Clustered, members_by_cluster
from dcli_values.dates import orders

Rule: TypeAlias = Callable[[list[str]], Sequence[float]]

_FORMS = "commonest, longest, newest:COLUMN or source:FIRST,SECOND"


def parse_rule(text: str, data: Clustered, context: Context) -> Rule:
    """Return the rule that ``text`` describes."""
    match text.partition(":"):
        case ("commonest", "", ""):
            return lambda cells: [0] * len(cells)  # Counting is what settles every tie.
        case ("longest", "", ""):
            return lambda cells: [len(cell.strip()) for cell in cells]
        case ("newest", _, column) if column:
            ranks = _by_date(data, data.table.require(column), context)
        case ("source", _, names) if names:
            ranks = _by_source(data, next(csv.reader([names], skipinitialspace=True)))
        case _:
            raise UsageError(f"there is no rule {text!r}", hint=f"write {_FORMS}")
    return lambda _cells: ranks


def _source_column(data: Clustered) -> str | None:
    return data.source_column or data.table.named("source")


def _dates(data: Clustered, column: str, context: Context) -> list[float | None]:
    """Read a column. Where some dates have the day first and some the month, each source goes by its own."""
    cells, source_column = list(data.table.columns[column]), _source_column(data)
    values = dcli_values.parse(cells).values
    if len(orders(set(cells))) < 2:
        return values
    sources = codes(data.table.columns[source_column] if source_column else [""] * len(cells))
    for rows in members_by_cluster(sources).values():
        own = [cells[row] for row in rows]
        if len(orders(own)) == 1:
            for row, value in zip(rows, dcli_values.parse(own, "date").values, strict=True):
                values[row] = value
        elif orders(own):
            context.note(f"{column!r} mixes day-first and month-first dates, so 03/04 may be misread; give --source")
    return values


def _by_date(data: Clustered, column: str, context: Context) -> list[float]:
    cells, values = data.table.columns[column], _dates(data, column, context)
    unread = [
        cell for cell, value in zip(cells, values, strict=True) if value is None and not dcli_values.is_blank(cell)
    ]
    if unread and all(value is None for value in values):
        raise InputError(
            f"column {column!r} holds {unread[0]!r}, not dates or numbers", hint="newest: needs one that can be ordered"
        )
    if unread:
        context.note(f"unreadable cells of {column!r} count as the oldest: {len(unread)}, such as {unread[0]!r}")
    return [-float("inf") if value is None else value for value in values]


def _by_source(data: Clustered, preferred: list[str]) -> list[float]:
    column = _source_column(data)
    if column is None:
        raise UsageError("the rule source: needs to know each row's source", hint="name its column with --source")
    sources = data.table.columns[column]
    known = dict.fromkeys(sources)
    for name in preferred:
        if sources and name not in known:
            raise InputError(f"no row has the source {name!r}", hint=suggest(name, known, "sources"))
    rank = {name: -preferred.index(name) for name in preferred}
    return [rank.get(source, -len(preferred)) for source in sources]
