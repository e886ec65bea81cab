"""The second pass: each table's rows, a part at a time, under the columns of the layout."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dcli import Column, Context, InputError, Reading, Source, Table, typed
from dcli_schema.layout import OURS, Field, Layout
from dcli_schema.rewriting import rewrite
from dcli_stack.survey import Surveyed, cells_of, tables_in

_CELLS = 2_000_000
"""The most cells in one part of the output, which may be far wider than any input."""


def _ours(table: Surveyed, part: Table, start: int, several: bool) -> tuple[Sequence[str], Sequence[str]]:
    """Return the ids and sources of a part's rows."""
    name = table.sample.name
    sources = cells_of(part, table.source_column) if table.source_column else [name] * len(part)
    ids = cells_of(part, table.id_column)
    if table.ids == "unusable":
        ids = list(map(str, range(start, start + len(part))))
    elif table.ids == "unique by source":
        ids = [f"{source}:{id_}" for source, id_ in zip(sources, ids, strict=True)]
    return [f"{name}:{id_}" for id_ in ids] if several else ids, sources


def _stored(part: Table, header: str) -> Iterator[str]:
    """Yield the cells that were not text in the file."""
    values = typed.as_list(part.typed.get(header, []))
    yield from (cell for cell, value in zip(part.columns[header], values, strict=False) if not isinstance(value, str))


def stacked(
    found: Sequence[tuple[Source | Table, list[Surveyed]]], layout: Layout, reading: Reading, context: Context
) -> Iterator[Table]:
    names = [*OURS, *(field.name for field in layout.fields)]
    places = defaultdict[str | None, dict[str, tuple[Column, Field]]](dict)
    for field in layout.fields:
        for column in field.columns:
            places[column.table][column.name] = column, field
    several = sum(len(tables) for _, tables in found) > 1
    step, empty = max(_CELLS // len(names), 1), True
    for source, tables in context.progress(found, "Stacking"):
        for table, parts in zip(tables, tables_in(source, reading), strict=False):
            start, place = 0, places[table.sample.name]
            for part in parts:
                if not part.columns.keys() <= place.keys():
                    raise InputError(f"{table.sample.name} changed while it was being read", hint="run this again")
                filled = dict[str, Sequence[str]](zip(OURS, _ours(table, part, start, several), strict=True))
                types = {}
                for header, cells in part.columns.items():
                    column, field = place[header]
                    shown, unit = layout.marks.get(column.id, ()), layout.units[column.id]
                    filled[field.name] = rewrite(cells, shown, unit, field, _stored(part, header))
                    if header in part.typed and not field.rewrite:
                        types[field.name] = part.typed[header]
                whole = Table("stacked", filled, types)
                for first in range(0, len(part), step):
                    some = whole if len(part) <= step else whole.take(range(first, min(first + step, len(part))))
                    yield Table(some.name, dict.fromkeys(names, [""] * len(some)) | some.columns, some.typed)
                    empty = False
                start += len(part)
    if empty:
        yield Table("stacked", {name: [] for name in names})
