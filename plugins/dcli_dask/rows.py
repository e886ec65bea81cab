"""Rows whose cells stay on the workers. The client has their ids and sources."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

import dcli
from dcli import Context, Embedder, Encoder, Ints, Reading, ReadOptions, Rows, Source, Table, UsageError
from dcli.sources import skipping
from dcli.tables import concatenate
from dcli_dask import parts
from dcli_dask.cluster import Cluster, Future

if TYPE_CHECKING:
    from dcli_dask.engine import RemoteEngine

TASK_ROWS = 512
"""Rows that one task embeds."""


class _Absent(list[str]):
    """Stands for a column's cells, so that a plugin which reads them fails clearly."""

    def _refuse(self, *_: object) -> NoReturn:
        raise UsageError("that plugin reads all rows in one process", hint="leave out --scheduler")

    __iter__ = __len__ = __getitem__ = _refuse


@dataclass(frozen=True)
class Store:
    """The input's files, each as a table on some worker."""

    cluster: Cluster
    tables: list[Future]
    bounds: Ints
    """Where each table starts among all rows, and where the last one ends."""
    fields: list[str]
    headers: list[str]
    """What the output calls the tables' columns."""
    added: dict[str, Sequence[str]]
    """The columns that stand before those in the output."""
    uniform: bool
    """Whether a column has the same type in every table."""

    @cached_property
    def digests(self) -> NDArray[np.void]:
        tasks = (self.cluster.submit(parts.digests, table, fields=self.fields) for table in self.tables)
        return np.frombuffer(b"".join(self.cluster.results(tasks)), "V16")


@dataclass(frozen=True, kw_only=True)
class RemoteRows(Rows):
    """Where a step would read cells, it uses ``fit``, ``batch``, ``digests``, ``parts`` or ``engine``."""

    store: Store = field(repr=False, compare=False)
    positions: Ints = field(repr=False, compare=False)

    def take(self, positions: Sequence[int]) -> Self:
        named = Rows(self.ids, {}, self.sources).take(positions)
        chosen = self.positions[np.asarray(positions, np.int64)]
        return replace(self, row_ids=named.ids, sources=named.sources, positions=chosen)

    def digests(self) -> Iterator[bytes]:
        return (digest.tobytes() for digest in self.store.digests[self.positions])

    def contents(self) -> Iterator[str]:
        return map(bytes.hex, self.digests())

    def cells(self) -> Iterator[tuple[str, ...]]:
        for columns in self.store.cluster.results(chunk.gather() for chunk in self.chunks(16 * TASK_ROWS)):
            yield from zip(*columns.values(), strict=True)

    def chunks(self, size: int) -> Iterator[Self]:
        return (self.take(range(start, min(start + size, len(self)))) for start in range(0, len(self), size))

    def gather(self, fields: list[str] | None = None) -> Future:
        """Bring these rows' cells together on one worker, as a dictionary of columns."""
        store, order = self.store, np.argsort(self.positions, kind="stable")
        wanted = np.split(self.positions[order], np.searchsorted(self.positions[order], store.bounds[1:-1]))
        pieces = [
            store.cluster.submit(parts.take, table, fields=fields or list(self.fields), rows=rows - start)
            for table, start, rows in zip(store.tables, store.bounds, wanted, strict=False)
            if len(rows)
        ]
        return store.cluster.submit(parts.joined, *pieces, order=np.argsort(order))

    @property
    def batch(self) -> int:
        """How many rows to embed at once to keep the cluster busy."""
        return 4 * TASK_ROWS * len(self.store.cluster.seats)

    def fit(self, embedder: Embedder, context: Context) -> Encoder:
        from dcli_dask.encoder import fit

        return fit(embedder, self, context)

    def engine(self) -> RemoteEngine:
        from dcli_dask.engine import RemoteEngine

        return RemoteEngine(self)

    def parts(self, finish: Callable[[slice, Table], Table]) -> Iterable[Table]:
        """Fetch the input as it was read, a file at a time. ``finish`` gets each table, and the place of its rows."""
        if not np.array_equal(self.positions, np.arange(self.store.bounds[-1])):
            raise UsageError("only whole files come back from a cluster", hint="use `assign` for a part of the rows")
        return _Parts(self.store, finish)


@dataclass(frozen=True)
class _Parts:
    store: Store
    finish: Callable[[slice, Table], Table]

    @property
    def uniform(self) -> bool:
        """Tells a writer that the first part shows every column's type."""
        return self.store.uniform

    def __iter__(self) -> Iterator[Table]:
        store = self.store
        places = list(zip(store.tables, pairwise(store.bounds.tolist()), strict=True))
        for table, (start, stop) in [one for one in places if one[1][0] < one[1][1]] or places[:1]:
            read = store.cluster.result(table)
            names = dict(zip(read.columns, store.headers, strict=True))
            columns = {name: cells[start:stop] for name, cells in store.added.items()}
            columns |= {names[header]: cells for header, cells in read.columns.items()}
            typed = {names[header]: values for header, values in read.typed.items()}
            yield self.finish(slice(start, stop), Table(read.name, columns, typed))


def read_rows(cluster: Cluster, sources: list[Source], options: ReadOptions) -> RemoteRows:
    """Have the workers read the files. `dcli.load` names the rows and picks the fields, from the files' outlines."""
    reading = Reading(**options)
    read = [cluster.deal(parts.read, source=s, reading=reading, expected=parts.size(s)) for s in sources]
    drawn = [cluster.submit(parts.outline, table, reading=reading) for table in read]
    tables, outlines = [], []
    for table, outline in cluster.context.progress(zip(read, drawn, strict=True), "Reading", len(read)):
        with skipping(reading):
            outlines.append(cluster.result(outline))
            tables.append(table)
    for note in (note for outline in outlines for note in outline.notes):
        reading.note(note)
    if not tables:
        raise dcli.InputError("the input holds no table that can be read")
    rows = dcli.load([outline.table for outline in outlines], **options)
    assert isinstance(rows, Rows) and rows.table is not None
    headers = list(concatenate("", (outline.table.take([]) for outline in outlines)).columns)
    typed = parts.typed_headers(outlines, headers)
    tables = [cluster.submit(parts.aligned, table, headers=headers, typed=typed) for table in tables]
    written = list(rows.table.columns)
    store = Store(
        cluster,
        tables,
        np.cumsum([0, *(len(outline.table) for outline in outlines)]),
        list(rows.fields),
        written[-len(headers) :],
        {name: rows.table.columns[name] for name in written[: -len(headers)]},
        all(outline.types == outlines[0].types and None not in outline.types.values() for outline in outlines),
    )
    fields: dict[str, Any] = dict.fromkeys(rows.fields, _Absent())
    return RemoteRows(
        rows.ids, fields, rows.sources, evidence=rows.evidence, store=store, positions=np.arange(len(rows))
    )
