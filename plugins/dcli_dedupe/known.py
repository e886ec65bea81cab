"""Puts new rows after those of an earlier result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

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


def after_known(new: Rows, location: Input, reading: ReadOptions, context: Context) -> tuple[Rows, Earlier]:
    """Return the earlier rows followed by the new ones, and what is known of the former."""
    flags: ReadOptions = {"id": reading.get("id"), "source": reading.get("source"), "fields": ["cluster"]}
    known = read_clustered(location, context, **flags)
    old, old_table = known.rows, _without(known.table, "cluster", "score")
    new_table = new.table or Table("rows", new.fields).with_columns({"id": new.ids}, {})
    new_table = _without(new_table.with_columns({}, {"cluster": new.ids, "score": new.ids}), "cluster", "score")

    ids, taken = new.ids, set(old.ids)
    if old.sources and not new.sources and known.source_column not in new_table.columns:
        # The earlier rows came from several files, and this is one more.
        file, numbered = [new_table.name] * len(new), ids == list(map(str, range(len(new))))
        ids = [f"{new_table.name}:{id_}" for id_ in ids] if numbered or not taken.isdisjoint(ids) else ids
        ours = {str(known.source_column): file} | ({"id": ids} if numbered else {})
        new, new_table = replace(new, sources=file), Table(new_table.name, new_table.columns | ours, new_table.typed)
    elif "id" in new_table.columns and ids == list(map(str, range(len(new)))) and not taken.isdisjoint(ids):
        # Rows that have no ids of their own are numbered on from the earlier ones.
        ids = list(islice((id_ for id_ in map(str, count(len(old))) if id_ not in taken), len(new)))
        new_table = Table(new_table.name, new_table.columns | {"id": ids}, _without(new_table, "id").typed)
    elif old.sources and new.sources:
        seen = set(zip(old.sources, old.ids, strict=True))
        qualified = zip(new.sources, ids, strict=True)
        ids = [f"{source}:{id_}" if id_ in taken and (source, id_) not in seen else id_ for source, id_ in qualified]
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
