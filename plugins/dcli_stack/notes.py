"""What a user should know about a stacked column, and can no longer see in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from dcli.tables import header_key
from dcli_schema.layout import Field

_HEADERS = 6
_CELLS = 200
_DAY, _MONTH = r"(1[3-9]|2\d|3[01])", r"(0?[1-9]|1[0-2])"
_CONVENTIONS = (
    {
        "the day first": re.compile(rf"{_DAY}[/.-]{_MONTH}[/.-]\d{{4}}\b.*"),
        "the month first": re.compile(rf"{_MONTH}[/.-]{_DAY}[/.-]\d{{4}}\b.*"),
    },
    {
        "decimal commas": re.compile(r"-?\d+(\.\d{3})*,\d\d?"),
        "decimal points": re.compile(r"-?\d+(,\d{3})*\.\d\d?"),
    },
)
"""Pairs of conventions under which one text has two meanings, each with the cells that prove it."""


def joined_headers(field: Field) -> Iterator[str]:
    headers = list({header_key(column.name): column.name for column in field.columns}.values())
    if len(headers) > 1:
        more = f" and {len(headers) - _HEADERS} more" if len(headers) > _HEADERS else ""
        yield f"{field.name}: joins {', '.join(map(repr, headers[:_HEADERS]))}{more}"


def mixed_conventions(field: Field) -> Iterator[str]:
    if field.rewrite or len(field.columns) < 2:
        return
    for pair in _CONVENTIONS:
        users = {
            name: next((c.id for c in field.columns if any(map(proof.fullmatch, c.values[:_CELLS]))), None)
            for name, proof in pair.items()
        }
        if all(users.values()):
            found = " and ".join(f"{id_} has {name}" for name, id_ in users.items())
            yield f"{field.name}: {found}; the cells are copied as they are"
