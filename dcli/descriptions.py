"""What the user knows of columns beyond their headers: a description and a unit."""

from __future__ import annotations

import os
from dataclasses import replace

from dcli.errors import InputError, UsageError
from dcli.items import Column, Columns, Items, TableItem, Tables
from dcli.sources import read_table
from dcli.tables import header_key


def describe(items: Items, location: str | os.PathLike[str]) -> Items:
    """Fill in descriptions and units from a table of them. A line that names no table holds for every table."""
    if not isinstance(items, Columns | Tables):
        raise UsageError("--descriptions applies to columns and tables, not to rows")
    notes = read_table(location)
    notes.require("column")
    if not (notes.named("description") or notes.named("unit")):
        notes.require("description")
    keys = ("table", "column", "description", "unit")
    cells = (notes.columns[header] if (header := notes.named(key)) else [""] * len(notes) for key in keys)
    known = {(header_key(table), header_key(name)): said for table, name, *said in zip(*cells, strict=True)}

    def described(column: Column) -> Column:
        table, name = header_key(column.table or ""), header_key(column.name)
        description, unit = known.get((table, name)) or known.get(("", name)) or ("", "")
        return replace(column, description=description.strip() or column.description, unit=unit.strip() or column.unit)

    columns = items.columns if isinstance(items, Columns) else [c for table in items.tables for c in table.columns]
    if (
        known
        and columns
        and not any((header_key(t), header_key(c.name)) in known for c in columns for t in (c.table or "", ""))
    ):
        raise InputError(
            f"{notes.name} describes none of the input's columns",
            hint="a table's name is its file's, without extension",
        )
    if isinstance(items, Columns):
        return replace(items, columns=list(map(described, columns)))
    return replace(items, tables=[TableItem(table.id, list(map(described, table.columns))) for table in items.tables])
