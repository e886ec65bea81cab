"""The first step: from files to items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from dcli.descriptions import describe
from dcli.errors import InputError, UsageError
from dcli.ids import written_by_dcli
from dcli.items import Column, Columns, Items, Rows, TableItem, Tables
from dcli.reading import Reading, ReadOptions
from dcli.sources import Inputs, Source, expand, read_tables
from dcli.streams.items import holds_items, read_items
from dcli.tables import Table, concatenate, distinct_names, header_key


def load(inputs: Inputs | Items, **options: Unpack[ReadOptions]) -> Items:
    """Read files, folders, ``-``, frames or tables as items. The keywords are the input flags.

    Items that are already loaded pass through, so the other steps take either.
    """
    reading = Reading(**options)
    if isinstance(inputs, Items):
        items = _as_unit(inputs, reading)
        return describe(items, reading.descriptions) if reading.descriptions else items
    sources = expand(inputs)
    streams = [s for s in sources if isinstance(s, Source) and reading.loader is None and holds_items(s)]
    if streams:
        if len(streams) < len(sources):
            raise InputError(f"{streams[0].label} holds items, but other inputs are tables", hint="give one kind")
        items = _narrowed(_as_unit(read_items(streams), reading), reading)
    elif reading.unit in (None, "rows"):
        items = _rows([table for source in sources for table in _alike(source, reading)], reading)
    else:
        items = _narrowed(_as_unit(_tables(read_tables(sources, reading)), reading), reading)
    if items.unit == "rows" and reading.evidence == "schema":
        raise UsageError("rows share their headers, so --evidence schema cannot tell them apart")
    if reading.descriptions:
        items = describe(items, reading.descriptions)
    return replace(items, evidence=reading.evidence)


def _as_unit(items: Items, reading: Reading) -> Items:
    if reading.unit in (None, items.unit):
        return items
    if isinstance(items, Tables) and reading.unit == "columns":
        return Columns([column for table in items.tables for column in table.columns], evidence=items.evidence)
    raise InputError(f"the input holds {items.unit}, not {reading.unit}", hint=f"load it with --unit {reading.unit}")


def _compared(headers: Collection[str], reading: Reading, where: str, unasked: Collection[str] = ()) -> list[str]:
    """Apply the flags that choose columns. Those in ``unasked`` are compared only if ``--fields`` names them."""
    known = Table(where, {header: [] for header in headers})

    def keys(names: Iterable[str | None]) -> set[str]:
        return {header_key(known.require(name)) for name in names if name is not None}

    dropped = keys([*(reading.exclude or ()), reading.id, reading.source])
    wanted = keys(reading.fields or ())
    chosen = (h for h in headers if (header_key(h) in wanted if wanted else h not in unasked))
    return [header for header in chosen if header_key(header) not in dropped]


def _narrowed(items: Items, reading: Reading) -> Items:
    """Apply the flags that choose columns to items that are already built."""
    if isinstance(items, Rows):
        plain = replace(reading, id=None, source=None)  # Row items carry their own ids and sources.
        return replace(items, fields={h: items.fields[h] for h in _compared(items.fields, plain, "the input")})
    if not (reading.fields or reading.exclude or reading.id or reading.source):
        return items
    assert isinstance(items, Columns | Tables)
    groups = [items.columns] if isinstance(items, Columns) else [table.columns for table in items.tables]
    names = set(_compared(dict.fromkeys(c.name for group in groups for c in group), reading, "the input"))
    groups = [[column for column in group if column.name in names] for group in groups]
    if isinstance(items, Columns):
        return Columns(groups[0])
    return Tables([TableItem(table.id, group) for table, group in zip(items.tables, groups, strict=True)])


def _tables(loaded: Iterable[Table]) -> Tables:
    tables = list(loaded)
    names = distinct_names(table.name for table in tables)
    ids = iter(distinct_names(f"{name}.{h}" for name, t in zip(names, tables, strict=True) for h in t.columns))
    return Tables(
        [
            TableItem(name, [Column(next(ids), name, h, list(cells)) for h, cells in table.columns.items()])
            for name, table in zip(names, tables, strict=True)
        ]
    )


def _alike(source: Source | Table, reading: Reading) -> list[Table]:
    """Return a source's tables, unless they are too different for their rows to be one collection."""
    tables = list(read_tables([source], replace(reading, unit="rows")))
    headers = [set(map(header_key, table.columns)) - {"id"} for table in tables]
    if any(2 * len(one & headers[0]) < max(len(one), len(headers[0])) for one in headers[1:]):
        assert isinstance(source, Source)
        names = ", ".join(table.name.removeprefix(f"{source.name}/") for table in tables[:10])
        raise InputError(
            f"{source.label} holds tables with different columns: {names}",
            hint="choose one with --sheet, or with --table in a database; `dcli stack` joins them",
        )
    for table in filter(len, tables):
        (last,) = next(iter(table.columns.values()))[-1:]
        if last.strip(" :").lower() in ("total", "totals", "grand total", "sum"):
            reading.note(f"{table.name} ends in a row of totals, which is kept as a row like any other")
    return tables


def _all_differ(ids: Sequence[str]) -> bool:
    if len(ids) > 100_000:  # Sorting hashes is then quicker than filling a set.
        import numpy as np

        if np.diff(np.sort(np.fromiter(map(hash, ids), np.int64, len(ids)))).all():
            return True
    return len(set(ids)) == len(ids)


def _repeat(ids: Sequence[str], sources: Sequence[str] | None) -> str | None:
    """Return an id that stands twice within one source, if there is one."""
    counts = Counter(zip(sources or [""] * len(ids), ids, strict=True))
    return next((id_ for (_, id_), count in counts.items() if count > 1), None)


def _rows(tables: Sequence[Table], reading: Reading) -> Rows:
    if not tables:
        raise InputError("the input holds no table that can be read")
    for one in tables:
        for name in filter(None, (reading.id, reading.source)):
            one.require(name)
    several = len(tables) > 1
    table = concatenate("the input", tables) if several else tables[0]
    names = distinct_names(one.name for one in tables)
    files = [name for name, one in zip(names, tables, strict=True) for _ in range(len(one))] if several else None
    sources = list(table.columns[table.require(reading.source)]) if reading.source else files

    id_column = table.named(reading.id or "id")
    ids = [] if id_column is None else list(table.columns[id_column])
    unasked = written_by_dcli(table)
    scopes = files or sources or (table.columns.get("source") if "cluster" in unasked else None)
    unique = _all_differ(ids)
    repeat = None if unique else _repeat(ids, scopes)
    if reading.id and repeat is not None:
        raise InputError(
            f"the id {repeat!r} stands twice in column {id_column!r} of {table.name}",
            hint="--id needs a column that is unique within each source; without it, rows are numbered",
        )
    if repeat is not None or (not reading.id and "" in ids):
        id_column = None
    if id_column is None:
        ids, unique = [str(number) for one in tables for number in range(len(one))], True
    if prefixes := files or (None if unique else scopes):
        ids = distinct_names(f"{prefix}:{id_}" for prefix, id_ in zip(prefixes, ids, strict=True))

    compared = [header for header in _compared(table.columns, reading, table.name, unasked) if header != id_column]
    if not compared:
        raise InputError(f"{table.name} has no column left to compare", hint="check --id, --fields and --exclude")
    added = ({"id": ids} if id_column is None else {}) | ({"source": files} if files and not reading.source else {})
    fields = {header: table.columns[header] for header in compared}
    return Rows(ids, fields, sources, table.with_columns(added, {}), numbered=id_column is None)
