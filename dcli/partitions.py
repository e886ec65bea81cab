"""One table in many files, as Spark, Hive, Arrow, Dask, DuckDB and polars write it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath
from urllib.parse import unquote

from dcli.tables import Table

_PART = re.compile(r"(?:(.*)/)?(?:part[-_.]\d.*|(?:data|000\d{3})(?:_\d+)+|00000\d{3}|[0-9a-f]{32}-\d+)")
_NULL = "__HIVE_DEFAULT_PARTITION__"


def origins(sources: Sequence[str | None]) -> Sequence[str | None]:
    """Replace the names of parts by their folder, if they say it. Which part a row is in is mere chance."""
    tables = {name: part[1] for name in set(sources) if name and (part := _PART.fullmatch(name))}
    return [tables.get(name or "", name) for name in sources] if tables else sources


def folder_cells(path: str) -> dict[str, str]:
    """Return the columns that a file keeps in the names of the folders just above it, such as ``year=2024``."""
    folders = takewhile(lambda name: "=" in name[1:], reversed(PurePath(path).parts[:-1]))
    named = (name.split("=", 1) for name in reversed(list(folders)))
    return {unquote(header): "" if cell == _NULL else unquote(cell) for header, cell in named}


def completed(table: Table, cells: dict[str, str]) -> Table:
    """Add a column for each of `folder_cells` that the table lacks."""
    added = {header: [cell] * len(table) for header, cell in cells.items() if table.named(header) is None}
    return Table(table.name, table.columns | added, table.typed) if added else table
