"""The rules that choose among a cluster's values. Each gives every cell a rank, and the highest rank wins."""

from __future__ import annotations

import csv
from collections.abc import Callable, Sequence
from typing import TypeAlias

import dcli_values
from dcli import Context, InputError, UsageError
from dcli.errors import suggest
from dcli_clustered import Clustered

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


def _by_date(data: Clustered, column: str, context: Context) -> list[float]:
    cells = data.table.columns[column]
    values = dcli_values.parse(cells).values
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
    column = data.source_column or data.table.named("source")
    if column is None:
        raise UsageError("the rule source: needs to know each row's source", hint="name its column with --source")
    sources = data.table.columns[column]
    known = dict.fromkeys(sources)
    for name in preferred:
        if sources and name not in known:
            raise InputError(f"no row has the source {name!r}", hint=suggest(name, known, "sources"))
    rank = {name: -preferred.index(name) for name in preferred}
    return [rank.get(source, -len(preferred)) for source in sources]
