"""The part of `resolve` that reads text, on the workers.

Each column is folded on one worker, which keeps its distinct values. A task that reads rows gets just
those rows' values from each column, and lays them out with the rarities that the whole input has.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dcli import Context, Ints
from dcli_dask.cluster import Cluster, Future
from dcli_dask.linkage import link_components
from dcli_dask.rows import RemoteRows
from dcli_graph.kernels import Array
from dcli_resolve.candidates import search
from dcli_resolve.compare import compare
from dcli_resolve.distinct import Distinct
from dcli_resolve.fields import Field, read_field
from dcli_resolve.index import Index, invert
from dcli_resolve.keys import keys_of
from dcli_resolve.records import Census, Records, Values, Vocabulary, census, lay_out, weighed
from dcli_resolve.sketches import SLOTS

TASK_ROWS = 2**15
TASK_PAIRS = 2**17
_ONE_THREAD = Context(jobs=1)


def _field(cells: dict[str, Sequence[str]]) -> Field:
    return read_field(*next(iter(cells.items())))


def _values(field: Field, first: Ints) -> Values:
    return Values.of(field.take(first))


def _census(*columns: Values, count: int) -> Census:
    return census(lay_out(columns, count, _ONE_THREAD), _ONE_THREAD)


def _vocabulary(*parts: Census, count: int) -> Vocabulary:
    hashes, places = np.unique(np.concatenate([part.hashes for part in parts]), return_inverse=True)
    rows = np.bincount(places, np.concatenate([part.rows for part in parts]), len(hashes))
    return Vocabulary.of(Census(hashes, rows, np.sum([part.balance for part in parts], axis=0)), count)


def _records(vocabulary: Vocabulary, columns: tuple[Values, ...], count: int) -> Records:
    return weighed(lay_out(columns, count, _ONE_THREAD), vocabulary)


def _keys(vocabulary: Vocabulary, *columns: Values, count: int, first_row: int, budget: int) -> tuple[Array, Array]:
    sketches = np.zeros((len(columns[0].codes), SLOTS), np.uint16)
    return keys_of(_records(vocabulary, columns, count), first_row, budget, sketches), sketches


def _index(*parts: tuple[Array, Array], budget: int) -> Index:
    keys, sketches = zip(*parts, strict=True)
    return invert(list(keys), np.concatenate(sketches), budget, _ONE_THREAD)


def _compare(vocabulary: Vocabulary, *columns: Values, count: int, left: Array, right: Array) -> Array:
    return compare(_records(vocabulary, columns, count), left, right)


def _excerpts(cluster: Cluster, columns: list[Future], rows: Array) -> list[Future]:
    shared = cluster.share(rows)
    return [cluster.submit(Values.take, column, shared) for column in columns]


def _ranges(cluster: Cluster, columns: list[Future], count: int) -> Iterator[tuple[int, list[Future]]]:
    for start in range(0, count, TASK_ROWS):
        yield start, _excerpts(cluster, columns, np.arange(start, min(start + TASK_ROWS, count), dtype=np.int32))


@dataclass(frozen=True)
class _RemoteCorpus:
    cluster: Cluster
    columns: list[Future]
    vocabulary: Future
    count: int

    @property
    def batch(self) -> int:
        return 2 * TASK_PAIRS * len(self.cluster.seats)

    def unweighted(self) -> _RemoteCorpus:
        return replace(self, vocabulary=self.cluster.submit(Vocabulary.unweighted, self.vocabulary))

    def compare(self, left: Array, right: Array) -> Array:
        def task(start: int) -> Future:
            ends = np.concatenate([left[start : start + TASK_PAIRS], right[start : start + TASK_PAIRS]])
            rows, places = np.unique(ends, return_inverse=True)
            a, b = np.split(places.astype(np.int32), 2)
            columns = _excerpts(self.cluster, self.columns, rows)
            return self.cluster.deal(_compare, self.vocabulary, *columns, count=self.count, left=a, right=b)

        return np.concatenate(list(self.cluster.results(map(task, range(0, len(left) or 1, TASK_PAIRS)))))

    def _index(self, budget: int) -> Future:
        keys = (
            self.cluster.deal(_keys, self.vocabulary, *columns, count=self.count, first_row=start, budget=budget)
            for start, columns in _ranges(self.cluster, self.columns, self.count)
        )
        return self.cluster.deal(_index, *keys, budget=budget)

    def search(self, sources: Array, rows: Array, k: int, budget: int, context: Context) -> Array:
        cluster, index, shared = self.cluster, self._index(budget), self.cluster.share(sources)
        starts = range(0, len(rows) or 1, TASK_ROWS)
        tasks = (cluster.deal(search, index, shared, rows=rows[i : i + TASK_ROWS], k=k) for i in starts)
        return np.concatenate(list(context.progress(cluster.results(tasks), "Finding candidates", len(starts))))


class RemoteEngine:
    """See `dcli_resolve.engine.Engine`."""

    def __init__(self, rows: RemoteRows) -> None:
        self.cluster = cluster = rows.store.cluster
        self.link = partial(link_components, cluster, TASK_PAIRS)
        self._fields = {name: cluster.deal(_field, rows.gather([name])) for name in rows.fields}

    def fields(self) -> list[Field]:
        tasks = (self.cluster.submit(Field.codes_only, field) for field in self._fields.values())
        return list(self.cluster.results(tasks))

    def corpus(self, rows: Distinct) -> _RemoteCorpus:
        cluster, count, first = self.cluster, len(rows.first), self.cluster.share(rows.first)
        columns = [cluster.submit(_values, self._fields[field.name], first) for field in rows.fields]
        self._fields.clear()
        parts = (cluster.deal(_census, *some, count=count) for _, some in _ranges(cluster, columns, count))
        return _RemoteCorpus(cluster, columns, cluster.deal(_vocabulary, *parts, count=count), count)
