"""What a worker does with one file of the input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dcli import InputError, Inputs, Ints, Items, Reading, ReadOptions, Rows, Source, Table, UsageError, cache, packed
from dcli.sources import expand, read_tables
from dcli.streams.items import holds_items
from dcli.tables import concatenate, header_key

_NAMING = ("id", "id_1", "source")
"""The columns whose cells decide the ids, besides those that flags name."""


def files(inputs: Inputs, reading: ReadOptions) -> list[Source]:
    """List the input's files, under paths that mean the same to a worker."""
    if reading.get("unit") not in (None, "rows"):
        raise UsageError(f"a cluster takes rows, not {reading['unit']}", hint="leave out --scheduler")
    found = []
    for source in [None] if inputs in ("-", ("-",)) or isinstance(inputs, Items) else expand(inputs):
        if not isinstance(source, Source) or source.path is None or holds_items(source):
            raise UsageError("workers read tables from files", hint="name Parquet or CSV files, or their folder")
        found.append(replace(source, path=source.path.absolute()))
    return found


def size(source: Source) -> int | None:
    return source.path.stat().st_size if source.path and source.path.is_file() else None


@dataclass(frozen=True)
class _Noting(Reading):
    """Keeps a loader's notes for the client to show."""

    said: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        self.said.append(message)


@dataclass(frozen=True)
class Part:
    table: Table
    notes: list[str]


def read(source: Source, reading: Reading, expected: int) -> Part:
    """Read a file of ``expected`` bytes."""
    if size(source) != expected:
        raise InputError(
            f"a worker finds no {source.path}, or another file there",
            hint="every machine must see the input at the same path, unchanged during the run",
        )
    noting = replace(_Noting(**vars(reading)), skip_unreadable=False)
    tables = list(read_tables([source], noting))
    if len(tables) != 1:
        raise InputError(f"{source.label} holds {len(tables)} tables", hint="a cluster reads one table a file")
    return Part(tables[0], noting.said)


@dataclass(frozen=True)
class Outline(Part):
    """A table with only the cells that ids and sources are made of, and the types of its columns."""

    types: dict[str, Any]
    texts: set[str]
    """The `header_key` of each column that has cells but no types."""


def outline(part: Part, reading: Reading) -> Outline:
    table = part.table
    kept = {header_key(name) for name in (*_NAMING, reading.id, reading.source) if name}
    columns = {h: cells if header_key(h) in kept else [""] * len(cells) for h, cells in table.columns.items()}
    for header in list(columns)[:1]:  # It shows a row of totals.
        columns[header] = [*columns[header][:-1], *table.columns[header][-1:]]
    types = {header: getattr(typed, "type", None) for header, typed in table.typed.items()}
    texts = {header_key(header) for header, cells in table.columns.items() if header not in types and any(cells)}
    return Outline(Table(table.name, columns), part.notes, types, texts)


def typed_headers(outlines: Sequence[Outline], headers: list[str]) -> list[str]:
    """Return the columns that `concatenate` would leave typed."""
    typed = {header_key(header) for one in outlines for header in one.types}
    typed.difference_update(*(one.texts for one in outlines))
    return [header for header in headers if header_key(header) in typed]


def aligned(part: Part, headers: list[str], typed: list[str]) -> Table:
    """Give a table the columns of the whole input, and types in just the ``typed`` ones."""
    table = concatenate(part.table.name, [Table("", {header: [] for header in headers}), part.table])
    return replace(table, typed={h: table.typed[h] if h in table.typed else [None] * len(table) for h in typed})


def digests(table: Table, fields: list[str]) -> bytes:
    rows = Rows([""] * len(table), {name: table.columns[name] for name in fields})
    return b"".join(cache.digests(rows))


def take(table: Table, fields: list[str], rows: Ints) -> dict[str, Sequence[str]]:
    places = rows.tolist()
    return {name: packed.picked(table.columns[name], places) for name in fields}


def joined(*pieces: dict[str, Sequence[str]], order: Ints) -> dict[str, Sequence[str]]:
    """Put what `take` gave end to end, and then in ``order``."""
    places = order.tolist()
    return {name: packed.picked(packed.joined([piece[name] for piece in pieces]), places) for name in pieces[0]}
