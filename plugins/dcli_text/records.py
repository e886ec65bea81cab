"""Items of any unit as records of cells, for the embedders that learn from a table's structure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import zip_longest
from typing import TypeAlias
from zlib import crc32

from dcli import Column, Columns, Items, Rows, Tables
from dcli_text.folding import header_text, tidy
from dcli_text.views import VALUE_LENGTH, sample_values, schema_text, subject_column
from dcli_values import is_blank

Cell: TypeAlias = tuple[str, str]
"""A header and a value."""
Record: TypeAlias = tuple[Cell, ...]
DECIMAL = re.compile(r"[-+]?[0-9]{0,15}\.[0-9]{1,20}")
"""A measurement. Whole numbers are as often codes, and are read as text."""


def _record(headers: Sequence[str], cells: Sequence[str]) -> Record:
    return tuple((header, tidy(cell)) for header, cell in zip(headers, cells, strict=True) if not is_blank(cell))


def _names(headers: Sequence[str]) -> list[Record]:
    """Return the record of a schema alone, in which the headers are the values."""
    return [_record([""] * len(headers), headers)]


def _column(column: Column, named: bool, size: int) -> list[Record]:
    header, sample = schema_text(column) if named else "", sample_values(column.values, size)
    return [tuple((header, value) for value in sample)] if sample else _names([header])


def _table(columns: list[Column], named: bool, size: int) -> list[Record]:
    headers = [header_text(column.name) if named else "" for column in columns]
    rows = set(zip_longest(*(column.values for column in columns), fillvalue=""))
    ranked = ((not any(row), crc32("\0".join(row).encode(errors="replace")), row) for row in rows)
    found = [_record(headers, [cell[:VALUE_LENGTH] for cell in row]) for *_, row in nsmallest(size, ranked)]
    if not any(found):
        return _names(headers)
    subject = subject_column(columns)
    return found + (_column(subject, named, size) * -(-len(found) // 2) if subject else [])


def _records(items: Items, size: int) -> Iterator[list[Record]]:
    named, values = items.evidence != "values", items.evidence != "schema"
    if isinstance(items, Rows):
        headers = [header_text(name) for name in items.fields]
        for record in (_record(headers, cells) for cells in items.cells()):
            yield [record] if values else _names([header for header, _ in record])
    elif isinstance(items, Columns):
        for column in items.columns:
            yield _column(column, named, size) if values else _names([schema_text(column)])
    elif isinstance(items, Tables):
        for table in items.tables:
            yield _table(table.columns, named, size) if values else _names([header_text(c.name) for c in table.columns])


def records(items: Items, size: int) -> list[list[Record]]:
    """Return each item's records, without blanks.

    A row is one record. A column is one record of up to ``size`` values. A table is up to ``size`` of its rows,
    and its subject column's record half as many times, so that this is a third of their mean.
    """
    return [list(filter(None, found)) for found in _records(items, size)]
