"""Items as JSON lines."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dcli import limits
from dcli.errors import InputError
from dcli.items import Column, Columns, Items, Rows, TableItem, Tables, Unit
from dcli.output import Output, open_output
from dcli.sources import Source
from dcli.streams import jsonl
from dcli.streams.jsonl import optional_text, text
from dcli.tables import Table

_KEYS: dict[Unit, set[str]] = {
    "rows": {"id", "source", "fields", "vector"},
    "columns": {"id", "table", "name", "values", "description", "unit", "type", "vector"},
    "tables": {"id", "columns", "vector"},
}


def unit_of(record: Any) -> Unit | None:
    """Say what kind of item a JSON value is, if it is one."""
    if not isinstance(record, dict) or "id" not in record:
        return None
    if isinstance(record.get("fields"), dict):
        return "rows"
    if isinstance(record.get("values"), list) and "name" in record:
        return "columns"
    columns = record.get("columns")
    if isinstance(columns, list) and all(isinstance(c, dict) and isinstance(c.get("values"), list) for c in columns):
        return "tables"
    return None


def first_record(source: Source) -> dict[str, Any] | None:
    """Return the object on a source's first line, if there is one."""
    if not source.head().removeprefix(b"\xef\xbb\xbf").startswith(b"{"):
        return None
    with source.open() as stream:
        try:
            record: dict[str, Any] = json.loads(stream.readline(limits.LINE))
        except (ValueError, RecursionError):
            return None
    return record


def holds_items(source: Source) -> bool:
    """Tell a stream of items from other JSON lines, which are a table."""
    try:
        record = first_record(source) or {}
    except InputError:  # Its loader will say why it cannot be read, or skip it.
        return False
    unit = unit_of(record)
    return unit is not None and record.keys() <= _KEYS[unit]


def _column(record: dict[str, Any], table: str | None = None) -> Column:
    name = text(record.get("name"))
    return Column(
        text(record.get("id", f"{table}.{name}")),
        optional_text(record.get("table", table)),
        name,
        [text(value) for value in record["values"]],
        optional_text(record.get("description")),
        optional_text(record.get("unit")),
    )


def _rows(records: Sequence[dict[str, Any]], ids: list[str]) -> Rows:
    names = dict.fromkeys(name for record in records for name in record["fields"])
    spelt = sum(len(record["fields"]) for record in records)
    limits.check_shape(len(records), len(names), limits.BYTES_A_CELL * spelt, "the input")
    fields: dict[str, Sequence[str]] = {name: [text(one["fields"].get(name)) for one in records] for name in names}
    sources = [text(record.get("source")) for record in records]
    added = {"id": ids, "source": sources} if any(sources) else {"id": ids}
    return Rows(ids, fields, added.get("source"), Table("the input", fields).with_columns(added, {}))


def parse_items(lines: Iterable[tuple[str, int, dict[str, Any]]]) -> Items:
    """Build items from records, each given with the label of its source and its line number."""
    records, unit, label = [], None, "the input"
    for label, number, record in lines:
        unit = unit or unit_of(record)
        if unit is None or unit_of(record) != unit:
            raise InputError(
                f"{label}, line {number}, is not {f'one of the {unit} before it' if unit else 'an item'}",
                hint="`dcli load` shows what items look like",
            )
        records.append(record)
    ids = [text(record["id"]) for record in records]
    jsonl.require_unique(ids, label)
    if unit == "columns":
        return Columns([_column(record) for record in records])
    if unit == "tables":
        return Tables([TableItem(i, [_column(c, i) for c in r["columns"]]) for i, r in zip(ids, records, strict=True)])
    return _rows(records, ids)


def read_items(sources: Sequence[Source]) -> Items:
    """Read streams of items as one collection."""

    def lines() -> Iterator[tuple[str, int, dict[str, Any]]]:
        for source in sources:
            with source.open() as stream:
                yield from ((source.label, number, record) for number, record in jsonl.read(stream, source.label))

    return parse_items(lines())


def write_items(items: Items, output: Output = None) -> None:
    """Write items as JSON lines."""
    with open_output(output) as stream:
        jsonl.write(items.records(), stream)
