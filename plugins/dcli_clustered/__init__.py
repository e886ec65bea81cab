"""Reads the output of ``dcli dedupe`` back: its rows, and the cluster of each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Unpack

import numpy as np

import dcli
from dcli import Context, InputError, Inputs, Ints, Reading, ReadOptions, Rows, Table
from dcli.ids import guessed_id
from dcli.sources import expand, read_tables


@dataclass(frozen=True)
class Clustered:
    """A table with a ``cluster`` column, and what its other columns are for."""

    table: Table
    rows: Rows
    clusters: Ints
    id_column: str | None
    """None if the rows were numbered, or their id column was guessed."""
    source_column: str | None


def read_clustered(inputs: Inputs, context: Context, **options: Unpack[ReadOptions]) -> Clustered:
    """Read one table with a ``cluster`` column. Its rows get the ids that ``dedupe`` knew them by."""
    table, *others = read_tables(expand(inputs), Reading(**options))
    if others:
        raise InputError("the input holds several tables", hint="give one output of `dcli dedupe`")
    if "cluster" not in table.columns:
        raise InputError(f"{table.name} has no column 'cluster'", hint="run `dcli dedupe` on it first")
    id_column = table.require(name) if (name := options.get("id")) else table.named("id")
    source_column = table.require(name) if (name := options.get("source")) else _source_column(table, id_column)
    options["source"] = source_column
    if id_column is None and (guess := guessed_id(table)):
        context.note(f"taking {guess!r} as the id column; name another with --id")
        options["id"] = guess
    rows = dcli.load(table, **options)
    if not isinstance(rows, Rows):
        raise InputError(f"{table.name} holds clustered rows, not {rows.unit}", hint="leave out --unit")
    if id_column in rows.fields:  # Its cells repeat, so it is a field like any other.
        id_column = None
    return Clustered(table, rows, _numbers(table), id_column, source_column)


def _source_column(table: Table, id_column: str | None) -> str | None:
    """Return ``source`` where dcli puts it, or where the ids need it to differ."""
    if "source" not in table.columns:
        return None
    headers = list(table.columns)
    repeats = id_column is not None and len(set(table.columns[id_column])) < len(table)
    return "source" if repeats or headers[0] == "source" or headers[:2] == ["id", "source"] else None


def _numbers(table: Table) -> Ints:
    try:
        clusters = np.array(list(map(int, table.columns["cluster"])), np.int64)
    except (ValueError, OverflowError):
        raise InputError(
            f"a cluster in {table.name} is not a whole number", hint="give each row one, as `dcli dedupe` does"
        ) from None
    outliers = np.flatnonzero(clusters < 0)
    clusters[outliers] = clusters.max(initial=-1) + 1 + np.arange(len(outliers))
    return clusters


def members_by_cluster(clusters: Ints) -> dict[int, list[int]]:
    """Return the positions in each cluster, in the order of first appearance."""
    members: dict[int, list[int]] = {}
    for position, cluster in enumerate(clusters.tolist()):
        members.setdefault(cluster, []).append(position)
    return members
