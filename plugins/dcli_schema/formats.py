"""Writes a schema: as JSON, for a terminal, or as the definition of the table that ``stack`` writes."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any

from dcli_schema.layout import OURS, Field, lay_out
from dcli_schema.model import Schema
from dcli_schema.rewriting import rewrite

_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
# SQL's and JSON Schema's name of each type, what a cell must look like, and what must be able to read it.
# Codes such as 01001, and numbers with more digits than a double holds, stay text.
_TYPES: list[tuple[str, dict[str, str], re.Pattern[str], Callable[[str], object]]] = [
    ("BIGINT", {"type": "integer"}, re.compile(r"0|-?[1-9][0-9]{0,17}"), int),
    ("DOUBLE PRECISION", {"type": "number"}, re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?"), float),
    ("DATE", {"type": "string", "format": "date"}, re.compile(_DAY), date.fromisoformat),
    (
        "TIMESTAMP",
        {"type": "string"},
        re.compile(rf"{_DAY}(?:[T ]\d\d:\d\d:\d\d(?:\.\d{{1,6}})?)?"),
        datetime.fromisoformat,
    ),
]
_TEXT = "TEXT", {"type": "string"}


def as_json(schema: Schema) -> str:
    """Return JSON that is easy to edit: one line for each key of an attribute."""

    def dumps(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    entries = (
        ",\n".join(f"      {dumps(key)}: {dumps(value)}" for key, value in vars(attribute).items())
        for attribute in schema.attributes
    )
    attributes = ",".join(f"\n    {{\n{entry}\n    }}" for entry in entries)
    return f'{{\n  "attributes": [{attributes}\n  ],\n  "tables": {dumps(schema.tables)}\n}}\n'


def _narrowest(cells: set[str]) -> tuple[str, dict[str, str]]:
    for sql, json_type, shape, read in _TYPES:
        try:
            if cells and all(shape.fullmatch(cell) and read(cell) is not None for cell in cells):
                return sql, json_type
        except ValueError:  # No such day.
            continue
    return _TEXT


def _typed_fields(schema: Schema) -> Iterator[tuple[Field, str, dict[str, str]]]:
    """Yield each field with the narrowest type that holds all its cells that were read."""
    layout = lay_out(schema, schema.columns)
    for field in layout.fields:
        written = (rewrite(c.values, layout.marks.get(c.id, ()), layout.units[c.id], field) for c in field.columns)
        cells = {cell for some in written for cell in some if cell}
        yield field, *_narrowest(cells)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", " ") + '"'


def as_sql(schema: Schema, table: str = "stacked") -> str:
    """Return a CREATE TABLE statement. Every name is quoted."""
    lines = [f"{_quoted(name)} TEXT" for name in OURS]
    lines += [f"{_quoted(field.name)} {sql}" for field, sql, _ in _typed_fields(schema)]
    return f"CREATE TABLE {_quoted(table)} (\n  " + ",\n  ".join(lines) + "\n);\n"


def as_json_schema(schema: Schema, table: str = "stacked") -> str:
    """Return a JSON Schema of one row, in which a missing value is null."""
    properties: dict[str, Any] = {name: {"type": "string"} for name in OURS}
    for field, _, kind in _typed_fields(schema):
        unit = {"description": f"In {field.unit.symbol}."} if field.unit else {}
        properties[field.name] = kind | {"type": [kind["type"], "null"]} | unit
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": table,
        "type": "object",
        "properties": properties,
        "required": OURS,
    }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _shortened(text: str, width: int = 20) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def as_table(schema: Schema, terminal: bool = False) -> str:
    """Return a table for people to read."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def plain(text: str) -> Text:
        return Text("".join(char if char.isprintable() or char == "\n" else " " for char in text))

    headers = ("attribute", "type, unit", "columns", "examples")
    table = Table(*(Column(header, overflow="fold") for header in headers), box=box.HORIZONTALS, pad_edge=False)
    for one in schema.attributes:
        columns = [*one.columns[:5], *([f"and {len(one.columns) - 5} more"] * (len(one.columns) > 5))]
        unit = one.unit or ", ".join(sorted({unit for unit in one.units.values() if unit}))
        cells = (
            f"{one.name}\n{one.coverage or 0:.0%} filled",
            "\n".join(filter(None, [one.type, unit, *one.marks])),
            "\n".join(columns),
            "\n".join(_shortened(" ".join(example.split())) for example in one.examples),
        )
        table.add_row(*map(plain, cells), end_section=True)
    console = Console() if terminal else Console(width=120, color_system=None)
    with console.capture() as captured:
        console.print(table)
    return captured.get()
