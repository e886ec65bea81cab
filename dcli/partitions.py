"""One table in many files, as Spark, Hive, Arrow, Dask, DuckDB and polars write it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from dcli.tables import Table

_PART = re.compile(r"(^|/)(part[-_.]\d|data_\d+(_\d+)?$|0\d{5,}(_\d+)*$|[0-9a-f]{32}-\d)")
_NULL = "__HIVE_DEFAULT_PARTITION__"


def origins(sources: Sequence[str | None]) -> Sequence[str | None]:
    """Blank the sources that are named as parts. Which part a row fell into says nothing of where it came from."""
    parts = {name for name in set(sources) if name and _PART.search(name)}
    return [None if name in parts else name for name in sources] if parts else sources


def folder_cells(folders: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """Return the header and the cell that each folder named ``header=cell`` stands for."""
    named = (name.partition("=") for name in folders)
    return tuple((unquote(key), "" if cell == _NULL else unquote(cell)) for key, mark, cell in named if key and mark)


def completed(table: Table, cells: Iterable[tuple[str, str]]) -> Table:
    """Add a column for each of `folder_cells` that the table lacks."""
    added = {header: [cell] * len(table) for header, cell in cells if table.named(header) is None}
    return Table(table.name, table.columns | added, table.typed) if added else table
