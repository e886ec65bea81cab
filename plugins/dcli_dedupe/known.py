"""Puts new rows after those of an earlier result."""

from __future__ import annotations

import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np

from dcli import Assignments, Context, InputError, ReadOptions, Rows, Table
from dcli.sources import Input
from dcli.tables import concatenate, header_key
from dcli_clustered import read_clustered


@dataclass(frozen=True)
class Earlier:
    clusters: dict[str, int]
    scores: Sequence[str]

    def keep_scores(self, assignments: Assignments) -> Assignments:
        """Give the earlier rows, which were not compared with each other again, their earlier scores."""
        scores = np.ones(len(assignments), np.float32) if assignments.scores is None else assignments.scores.copy()
        try:
            scores[: len(self.scores)] = [float(score or 1) for score in self.scores]
        except ValueError:
            raise InputError("a score of the known rows is not a number", hint="give an output of dedupe") from None
        return replace(assignments, scores=scores)


def _without(table: Table, *names: str) -> Table:
    columns = {name: cells for name, cells in table.columns.items() if name not in names}
    return Table(table.name, columns, {name: cells for name, cells in table.typed.items() if name in columns})


def _with(table: Table, name: str, cells: Sequence[str]) -> Table:
    return Table(table.name, table.columns | {name: cells}, _without(table, name).typed)


def _numbered_on(ids: Sequence[str], taken: set[str]) -> list[str]:
    """Give the likes of ``7`` and ``shop:7`` the next numbers that are free."""

    @cache
    def free(prefix: str) -> Iterator[str]:
        return (id_ for number in count(0 if prefix else len(taken)) if (id_ := f"{prefix}{number}") not in taken)

    return [next(free(id_.rstrip(string.digits))) for id_ in ids]


def after_known(new: Rows, location: Input, reading: ReadOptions, context: Context) -> tuple[Rows, Earlier]:
    """Return the earlier rows followed by the new ones, and what is known of the former."""
    flags: ReadOptions = {"id": reading.get("id"), "source": reading.get("source"), "fields": ["cluster"]}
    known = read_clustered(location, context, **flags)
    old, old_table = known.rows, _without(known.table, "cluster", "score")
    new_table = new.table or Table("rows", new.fields).with_columns({"id": new.ids}, {})
    new_table = _without(new_table.with_columns({}, {"cluster": new.ids, "score": new.ids}), "cluster", "score")

    ids, taken = new.ids, set(old.ids)
    numbered = new.numbered or (new.table is None and ids == list(map(str, range(len(new)))))
    if old.sources and not new.sources and known.source_column not in new_table.columns:
        # The earlier rows came from several files, and this is one more.
        file = [new_table.name] * len(new)
        ids = [f"{new_table.name}:{id_}" for id_ in ids] if numbered else ids
        new, new_table = replace(new, sources=file), _with(new_table, str(known.source_column), file)
    if numbered:
        ids = ids if taken.isdisjoint(ids) else _numbered_on(ids, taken)
        new_table = _with(new_table, "id", ids)
    elif old.sources and new.sources:
        seen = set(zip(old.sources, old.ids, strict=True))
        ids = [
            full if (full := f"{source}:{id_}") in taken or (id_ in taken and (source, id_) not in seen) else id_
            for source, id_ in zip(new.sources, ids, strict=True)
        ]
    for repeated in (id_ for id_ in ids if id_ in taken):
        raise InputError(
            f"the id {repeated!r} is both among the known rows and the new ones",
            hint="give only the new rows, with ids of their own",
        )

    table = concatenate("the input", [old_table, new_table])
    compared = set(map(header_key, new.fields))
    fields = {name: cells for name, cells in table.columns.items() if header_key(name) in compared}
    if not compared & set(map(header_key, old_table.columns)):
        raise InputError("the known rows and the new ones have no column in common", hint="check --known")
    sources = None
    if old.sources or new.sources:
        sources = [*(old.sources or [""] * len(old)), *(new.sources or [""] * len(new))]
    clusters = dict(zip(old.ids, known.clusters.tolist(), strict=True))
    return Rows([*old.ids, *ids], fields, sources, table), Earlier(clusters, known.table.columns.get("score", []))
