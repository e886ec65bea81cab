"""Spells a table's rows as JSON objects."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from dcli import Table, typed

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=typed.cell).encode


def _value(value: Any, text: str) -> str:
    """Numbers keep every digit. What JSON has no type for, such as a date or infinity, is its text."""
    if value is None or (isinstance(value, float) and not text):
        return "null"
    if isinstance(value, int | float | Decimal) and text[-1:].isdigit():
        return text
    try:
        return _encode(value)
    except (ValueError, TypeError):
        return _encode(text)


def objects(parts: Iterable[Table]) -> Iterator[str]:
    """Yield one JSON object a row."""
    for part in parts:
        keys = [f"{_encode(header)}: " for header in part.columns]
        columns = [
            map(_value, typed.as_list(part.typed[header]), cells) if header in part.typed else map(_encode, cells)
            for header, cells in part.columns.items()
        ]
        for row in zip(*columns, strict=True):
            yield "{" + ", ".join(map(str.__add__, keys, row)) + "}"
