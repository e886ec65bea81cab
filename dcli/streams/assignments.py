"""Assignments as JSON lines."""

from __future__ import annotations

import os
import sys
from typing import Any

import numpy as np

from dcli.data import Assignments
from dcli.errors import InputError
from dcli.ids import guessed_id
from dcli.items import Rows
from dcli.loading import load
from dcli.output import Output, names_a_table, open_output, write_table
from dcli.reading import Reading
from dcli.sources import Source, read_tables
from dcli.streams import jsonl, npy
from dcli.streams.items import first_record
from dcli.tables import Table, concatenate

_FACTS = ("source", "table", "name", "label")


def rounded_scores(assignments: Assignments) -> list[float | None]:
    """Return the scores as they are written."""
    if assignments.scores is None:
        return [None] * len(assignments)
    scores: list[float | None] = assignments.scores.astype(np.float64).round(6).tolist()
    return scores


def write_assignments(assignments: Assignments, output: Output = None) -> None:
    """Write one line an item: as JSON, unless the file is named as a table."""
    columns: dict[str, Any] = {"id": assignments.ids, "cluster": assignments.clusters.tolist()}
    columns |= {"score": rounded_scores(assignments), **assignments.facts}
    if names_a_table(output):
        return write_table(Table.from_typed("assignments", columns), output)
    with open_output(output) as stream:
        jsonl.write((dict(zip(columns, line, strict=True)) for line in zip(*columns.values(), strict=True)), stream)


def _no_assignments(source: Source) -> InputError:
    return InputError(
        f"{source.label} does not hold assignments",
        hint="each line needs an id and a whole-number cluster, as `dcli cluster` writes them",
    )


def _table_records(file: Source, id: str | None, source: str | None) -> list[dict[str, Any]]:
    table = concatenate(file.label, read_tables([file], Reading()))
    cluster = table.require("cluster")
    if list(table.columns)[:3] == ["id", "cluster", "score"] and not (id or source):  # They are assignments already.
        lines = zip(*table.columns.values(), strict=True)
        return [{key: cell or None for key, cell in zip(table.columns, line, strict=True)} for line in lines]
    if id is None and (id := guessed_id(table)):
        print(f"taking {id!r} as the id column; name another with --id", file=sys.stderr)
    rows = load(table, id=id, fields=[cluster], source=source or table.named("source"))
    assert isinstance(rows, Rows)
    blank = [""] * len(rows)
    cells = zip(rows.ids, rows.sources or blank, table.columns[cluster], table.columns.get("score", blank), strict=True)
    return [{"id": i, "source": origin or None, "cluster": c, "score": score or None} for i, origin, c, score in cells]


def read_assignments(
    location: str | os.PathLike[str] | Source, id: str | None = None, source: str | None = None
) -> Assignments:
    """Read assignments, or any table with a ``cluster`` column, such as the output of ``dedupe``.

    ``id`` and ``source`` name a table's columns, as the input flags do.
    """
    file = location if isinstance(location, Source) else Source.of(location)
    first = first_record(file) or {}
    if not (id or source) and "id" in first and "cluster" in first and "source" not in first:
        with file.open() as stream:
            records = [record for _, record in jsonl.read(stream, file.label)]
    elif file.head().startswith(npy.MAGIC) or (first and "cluster" not in first):
        raise _no_assignments(file)
    else:
        records = _table_records(file, id, source)
    try:
        ids = [jsonl.text(record["id"]) for record in records]
        clusters = np.array([int(jsonl.text(record["cluster"])) for record in records], np.int64)
        scored = all(record.get("score") is not None for record in records)
        with np.errstate(over="ignore"):
            scores = np.array([float(record["score"]) for record in records], np.float32) if scored else None
    except (KeyError, TypeError, ValueError, OverflowError):
        raise _no_assignments(file) from None
    jsonl.require_unique(ids, file.label)
    if clusters.max(initial=0) > 2**62:  # Outliers need numbers above it.
        raise _no_assignments(file)
    outliers = np.flatnonzero(clusters < 0)
    clusters[outliers] = clusters.max(initial=-1) + 1 + np.arange(len(outliers))
    stated = [key for key in _FACTS if any(record.get(key) is not None for record in records)]
    facts = {key: [jsonl.optional_text(record.get(key)) for record in records] for key in stated}
    return Assignments(ids, clusters, scores, facts)
