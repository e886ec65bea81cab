"""The texts that stand for a row, a column or a table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from zlib import crc32

from dcli import Column, Columns, Items, Rows, TableItem, Tables
from dcli_text.folding import header_text, tidy
from dcli_values import is_blank

SAMPLE = 12
"""How many values stand for a column."""
VALUE_LENGTH = 100
"""Characters kept of each sampled value, so that one long cell does not crowd out the rest."""
SEPARATOR = ", "


def sample_values(values: Iterable[str], limit: int = SAMPLE) -> list[str]:
    """Return a column's commonest distinct values, whatever the order of its rows.

    A hash breaks ties, so two columns that draw on one domain tend to pick the same values.
    """
    counts: Counter[str] = Counter()
    for value, count in Counter(values).items():
        if not is_blank(value):
            counts[tidy(value)[:VALUE_LENGTH]] += count
    return nsmallest(limit, counts, key=lambda value: (-counts[value], crc32(value.encode()), value))


def _is_name(cell: str) -> bool:
    code = cell.isascii() and len(cell) <= (5 if cell.isupper() else 3)
    return 2 * sum(map(str.isalpha, cell)) > len(cell) and not code and not is_blank(cell)


def _naming(column: Column) -> float:
    """Estimate the share of a column's cells that are distinct names, as opposed to numbers, codes and repeats."""
    distinct = sorted({cell.strip() for cell in column.values})
    judged = distinct[:: len(distinct) // 256 + 1]
    return sum(map(_is_name, judged)) / len(judged) * len(distinct) / len(column.values) if distinct else 0


def subject_column(columns: Sequence[Column]) -> Column | None:
    """Return the first column that names the rows nearly as well as any does, if any does at all."""
    shares = [_naming(column) for column in columns]
    enough = 0.6 * max(shares, default=0)
    return next((column for column, share in zip(columns, shares, strict=True) if share >= enough > 0), None)


def schema_text(column: Column) -> str:
    """Return a column's header, with its description and unit if it has them."""
    parts = (header_text(column.name), tidy(column.description or ""), tidy(column.unit or ""))
    return SEPARATOR.join(filter(None, parts))


def _row_cells(rows: Rows) -> list[list[str]]:
    if rows.evidence != "schema":
        return [[tidy(cell) for cell in cells if not is_blank(cell)] for cells in rows.cells()]
    names = [header_text(name) for name in rows.fields]
    return [[name for name, cell in zip(names, cells, strict=True) if not is_blank(cell)] for cells in rows.cells()]


def _subject(table: TableItem, named: bool) -> list[str]:
    column = subject_column(table.columns) or next(iter(table.columns), None)
    return [] if column is None else [header_text(column.name) if named else "", *sample_values(column.values)]


def cell_texts(items: Items) -> list[list[list[str]]]:
    """Return the pieces of `views`: by view, then by item, each header or cell that is not blank."""
    schema, values = items.evidence != "values", items.evidence != "schema"
    found = []
    if isinstance(items, Rows):
        found.append(_row_cells(items))
    elif isinstance(items, Columns):
        if schema:
            found.append([[schema_text(column)] for column in items.columns])
        if values:
            found.append([sample_values(column.values) for column in items.columns])
    elif isinstance(items, Tables):
        if schema:
            found.append([[header_text(column.name) for column in table.columns] for table in items.tables])
        if values:
            found.append([_subject(table, named=schema) for table in items.tables])
    return [[list(filter(None, pieces)) for pieces in view] for view in found]


def views(items: Items) -> list[list[str]]:
    """Return one list of texts a view, with a text an item, which is empty where the item has nothing to show.

    A row has one view: its cells, or with schema evidence the names of its filled fields. A column
    has its header, and a sample of its values. A table has its headers, and its subject column.
    """
    return [[SEPARATOR.join(pieces) for pieces in view] for view in cell_texts(items)]


def texts(items: Items) -> list[str]:
    """Return one text an item: its views, joined."""
    return [": ".join(filter(None, parts)) for parts in zip(*views(items), strict=True)]
