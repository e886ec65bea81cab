"""The first of two passes over the input: every table's headers, a sample of its rows, and whether its ids serve."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np

from dcli import Context, InputError, Reading, Source, Table
from dcli.sources import read_parts, skipping
from dcli.streams.items import holds_items
from dcli.tables import distinct_names

Ids = Literal["unique", "unique by source", "unusable"]


@dataclass(frozen=True)
class Surveyed:
    """One table. Its sample has every column, even one that only later rows have."""

    sample: Table
    ids: Ids
    id_column: str | None
    source_column: str | None


def tables_in(source: Source | Table, reading: Reading) -> Iterator[Iterable[Table]]:
    """Yield the parts of each table in a source."""
    return (parts for _, parts in groupby(read_parts(source, reading), key=lambda part: part.name))


def cells_of(part: Table, header: str | None) -> Sequence[str]:
    """Return a part's column, which is blank if the part lacks it."""
    return part.columns[header] if header in part.columns else [""] * len(part)


def _distinct(hashes: array[int]) -> bool:
    ordered = np.sort(np.asarray(hashes))
    return bool((ordered[1:] != ordered[:-1]).all())


def _survey(parts: Iterable[Table], reading: Reading) -> Surveyed:
    sample, drawn, length, blank = Table("", {}), dict[str, list[str]](), 0, False
    ids, sourced = array("q"), array("q")  # Hashes: eight bytes a row.
    for part in parts:
        sample.name = part.name
        room = min(len(part), reading.sample - length) if reading.sample else len(part)
        for header in part.columns:
            sample.columns[header] = drawn.setdefault(header, [""] * length)
        for header, cells in drawn.items():
            cells += cells_of(part, header)[:room]
        length += room
        keys = cells_of(part, sample.named(reading.id or "id"))
        blank = blank or "" in keys
        if reading.id or not blank:
            ids.extend(map(hash, keys))
            if reading.source:
                sourced.extend(map(hash, zip(cells_of(part, sample.named(reading.source)), keys, strict=True)))
    id_column = sample.require(reading.id) if reading.id else None if blank else sample.named("id")
    source_column = sample.require(reading.source) if reading.source else None
    state: Ids = "unusable"
    if id_column is not None:
        state = "unique" if _distinct(ids) else "unique by source" if sourced and _distinct(sourced) else state
    return Surveyed(sample, state, id_column, source_column)


def survey(
    sources: Sequence[Source | Table], reading: Reading, context: Context
) -> list[tuple[Source | Table, list[Surveyed]]]:
    """Read everything once, so that bad input is found before a row is written. Tables get distinct names."""
    found = []
    for source in context.progress(sources, "Reading"):
        if isinstance(source, Source) and reading.loader is None and holds_items(source):
            raise InputError(f"{source.label} holds items, not tables", hint="give stack the tables themselves")
        with skipping(reading):
            found.append((source, [_survey(parts, reading) for parts in tables_in(source, reading)]))
    tables = [table for _, some in found for table in some]
    if not tables:
        raise InputError("the input holds no table that can be read")
    for table, name in zip(tables, distinct_names(table.sample.name for table in tables), strict=True):
        table.sample.name = name
        if reading.id and table.ids == "unusable":
            raise InputError(
                f"an id stands twice in column {table.id_column!r} of {name}",
                hint="--id needs a column that is unique within each source; without it, rows are numbered",
            )
    return found
