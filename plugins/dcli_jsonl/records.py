"""Turns JSON objects into rows."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from dcli import InputError, Reading, Source, Table, limits
from dcli.decoding import blocks
from dcli.streams import jsonl
from dcli.tables import distinct_names

Key = str | tuple[str, ...]


def _number(text: str) -> float | Decimal:
    """Return a float, unless that would lose digits."""
    number = float(text)
    short = len(text) <= 15 and "e" not in text and "E" not in text
    try:
        return number if short or Decimal(repr(number)) == Decimal(text) else Decimal(text)
    except ArithmeticError:
        raise ValueError(text) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return an object in which a repeated key loses nothing."""
    found = dict(pairs)
    if len(found) == len(pairs):
        return found
    return dict(zip(distinct_names(key for key, _ in pairs), (value for _, value in pairs), strict=True))


decode = json.JSONDecoder(parse_float=_number, object_pairs_hook=_object).decode


def too_deep(label: str) -> InputError:
    return InputError(f"{label} nests JSON more than {limits.DEPTH} deep", hint="flatten it first")


def _flatten(value: dict[str, Any], path: tuple[str, ...], row: dict[Key, Any], label: str) -> None:
    for key, member in value.items():
        if type(member) is dict and member:
            if len(path) + 2 > limits.DEPTH:
                raise too_deep(label)
            _flatten(member, (*path, key), row, label)
            continue
        row[(*path, key) if path else key] = member
        level: list[Any] = [member] if type(member) is list else []
        depth = len(path) + 1
        while level:
            if (depth := depth + 1) > limits.DEPTH:
                raise too_deep(label)
            inner = (one.values() if type(one) is dict else one for one in level)
            level = [one for members in inner for one in members if isinstance(one, list | dict)]


def parts(name: str, records: Iterable[dict[str, Any]], source: Source, reading: Reading) -> Iterator[Table]:
    """Yield records as the parts of a table. Each part has every column seen so far."""
    records = islice(records, reading.limit)
    keys: dict[Key, Any] = {}
    total = 0
    while batch := list(islice(records, 4096)):
        rows: list[dict[Key, Any]] = []
        for record in batch:
            rows.append({})
            _flatten(record, (), rows[-1], source.label)
            keys.update(rows[-1])
        total += len(rows)
        limits.check_shape(total, len(keys), source.size, source.label)
        if not keys:
            raise InputError(f"{source.label} holds objects that have no keys", hint="each object is a row")
        headers = distinct_names(key if isinstance(key, str) else ".".join(key) for key in keys)
        yield Table.from_typed(name, {h: [row.get(key) for row in rows] for h, key in zip(headers, keys, strict=True)})
    if not total:
        raise InputError(f"{source.label} holds no rows", hint="without one, JSON shows no columns")


def _lines(source: Source, reading: Reading) -> Iterator[str]:
    for block in blocks(source, reading.encoding):
        *whole, rest = block.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        yield from (line + "\n" for line in whole)
        if rest:
            yield rest


def read_lines(source: Source, reading: Reading) -> Iterator[Table]:
    """Yield the table of a file of JSON lines."""
    if source.head().startswith(b"["):
        raise InputError(f"{source.label} starts with a list, not an object", hint="read a list with --loader json")
    records = (record for _, record in jsonl.read(_lines(source, reading), source.label, decode))
    return parts(source.name, records, source, reading)
