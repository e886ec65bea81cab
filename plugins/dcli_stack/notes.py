"""What a user should know about a stacked column, and can no longer see in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from dcli.tables import header_key
from dcli_schema.layout import Field
from dcli_values import dates

_HEADERS = 6
_CELLS = 200
_MARKS = {"commas": re.compile(r"-?\d+(\.\d{3})*,\d\d?"), "points": re.compile(r"-?\d+(,\d{3})*\.\d\d?")}
_CONVENTIONS: tuple[Callable[[list[str]], Iterable[str]], ...] = (
    lambda cells: (f"the {order} first" for order in dates.orders(cells)),
    lambda cells: (f"decimal {name}" for name, proof in _MARKS.items() if any(map(proof.fullmatch, cells))),
)
"""Each names the conventions that some cells prove, of two under which one text has two meanings."""


def joined_headers(field: Field) -> Iterator[str]:
    headers = list({header_key(column.name): column.name for column in field.columns}.values())
    if len(headers) > 1:
        more = f" and {len(headers) - _HEADERS} more" if len(headers) > _HEADERS else ""
        yield f"{field.name}: joins {', '.join(map(repr, headers[:_HEADERS]))}{more}"


def mixed_conventions(field: Field) -> Iterator[str]:
    if field.rewrite or len(field.columns) < 2:
        return
    for proven in _CONVENTIONS:
        users = {name: column.id for column in reversed(field.columns) for name in proven(column.values[:_CELLS])}
        if len(users) > 1:
            found = " and ".join(f"{id_} has {name}" for name, id_ in sorted(users.items()))
            yield f"{field.name}: {found}; the cells are copied as they are"
