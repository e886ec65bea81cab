"""The work that reads the rows' text. All else in `resolve` sees only numbers, so this may run elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dcli import Context, Rows
from dcli_graph.agglomerate import Tree, link_graph
from dcli_graph.kernels import Array, in_chunks, in_threads
from dcli_resolve.candidates import FOUND, search
from dcli_resolve.compare import compare
from dcli_resolve.distinct import Distinct
from dcli_resolve.fields import Field, read_field
from dcli_resolve.index import invert
from dcli_resolve.keys import keys_of
from dcli_resolve.records import Records, Values, Vocabulary, census, lay_out, weighed
from dcli_resolve.sketches import SLOTS


class Corpus(Protocol):
    """The text of the distinct rows."""

    @property
    def batch(self) -> int:
        """How many pairs are best compared in one call."""

    def compare(self, left: Array, right: Array) -> Array:
        """Return the pairs' evidence."""

    def search(self, sources: Array, rows: Array, k: int, budget: int, context: Context) -> Array:
        """Return the candidates of each of ``rows``."""

    def unweighted(self) -> Corpus:
        """Return the same rows, with no word rarer than another."""


class Engine(Protocol):
    @property
    def link(self) -> Callable[..., Tree]:
        """What does the work of `link_graph`."""

    def fields(self) -> list[Field]:
        """Fold every column. The fields may come without their values."""

    def corpus(self, rows: Distinct) -> Corpus: ...


@dataclass(frozen=True)
class _LocalCorpus:
    records: Records
    vocabulary: Vocabulary
    batch: int = 8192

    def compare(self, left: Array, right: Array) -> Array:
        return compare(self.records, left, right)

    def search(self, sources: Array, rows: Array, k: int, budget: int, context: Context) -> Array:
        def keys(start: int, stop: int) -> Array:
            return keys_of(
                self.records._replace(cells=self.records.cells[start:stop]), start, budget, sketches[start:stop]
            )

        def find(start: int, stop: int) -> None:
            found[start:stop] = search(index, sources, rows[start:stop], k)

        count = self.records.total
        size, sketches = max(4096, count // 100), np.zeros((count, SLOTS), np.uint16)
        index = invert(list(in_chunks(keys, count, size, context, "Indexing")), sketches, budget, context)
        found = np.empty((len(rows), k), FOUND)
        list(in_chunks(find, len(rows), size, context, "Finding candidates"))
        return found

    def unweighted(self) -> Corpus:
        flat = self.vocabulary.unweighted()
        return _LocalCorpus(weighed(self.records._replace(words=self.records.words.copy()), flat), flat)


@dataclass(frozen=True)
class _LocalEngine:
    rows: Rows
    context: Context
    link: Callable[..., Tree] = link_graph

    def fields(self) -> list[Field]:
        return list(in_threads(lambda column: read_field(*column), self.rows.fields.items(), self.context))

    def corpus(self, rows: Distinct) -> Corpus:
        every = np.arange(len(rows.first))
        values = list(in_threads(lambda field: Values.of(field).take(every), rows.fields, self.context))
        records = lay_out(values, len(every), self.context)
        vocabulary = Vocabulary.of(census(records, self.context), records.total)
        return _LocalCorpus(weighed(records, vocabulary), vocabulary)


def engine_of(rows: Rows, context: Context) -> Engine:
    """Return the engine that rows on a cluster bring, or else the one that works in this process."""
    return rows.engine() if hasattr(rows, "engine") else _LocalEngine(rows, context)  # type: ignore[no-any-return,unused-ignore]
