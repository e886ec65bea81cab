"""Assignments as JSON lines."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from dcli.data import Assignments
from dcli.errors import InputError
from dcli.items import Rows
from dcli.loading import load
from dcli.output import Output, open_output
from dcli.reading import Reading
from dcli.sources import Source, read_tables
from dcli.streams import jsonl

_FACTS = ("table", "name", "label")


def rounded_scores(assignments: Assignments) -> list[float | None]:
    """Return the scores as they are written."""
    if assignments.scores is None:
        return [None] * len(assignments)
    scores: list[float | None] = assignments.scores.astype(np.float64).round(6).tolist()
    return scores


def _records(assignments: Assignments) -> Iterator[dict[str, Any]]:
    keys = ("id", "cluster", "score", *assignments.facts)
    columns = assignments.ids, assignments.clusters.tolist(), rounded_scores(assignments), *assignments.facts.values()
    return (dict(zip(keys, line, strict=True)) for line in zip(*columns, strict=True))


def write_assignments(assignments: Assignments, output: Output = None) -> None:
    """Write one line an item."""
    with open_output(output) as stream:
        jsonl.write(_records(assignments), stream)


def _table_records(source: Source) -> list[dict[str, Any]]:
    tables = list(read_tables([source], Reading()))
    for table in tables:
        table.require("cluster")
    by_source = all("source" in table.columns for table in tables)
    rows = load(tables, fields=["cluster"], source="source" if by_source else None)
    assert isinstance(rows, Rows) and rows.table is not None
    scores = rows.table.columns.get("score", [""] * len(rows))
    lines = zip(rows.ids, *rows.fields.values(), scores, strict=True)
    return [{"id": id_, "cluster": cluster or None, "score": score or None} for id_, cluster, score in lines]


def read_assignments(location: str | os.PathLike[str] | Source) -> Assignments:
    """Read assignments, or any table with a ``cluster`` column, such as the output of ``dedupe``."""
    source = location if isinstance(location, Source) else Source.of(location)
    if source.head().startswith(b"{"):
        with source.open() as stream:
            records = [record for _, record in jsonl.read(stream, source.label)]
    else:
        records = _table_records(source)
    try:
        ids = [jsonl.text(record["id"]) for record in records]
        clusters = np.array([int(jsonl.text(record["cluster"])) for record in records], np.int64)
        scored = all(record.get("score") is not None for record in records)
        scores = np.array([float(record["score"]) for record in records], np.float32) if scored else None
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(
            f"{source.label} does not hold assignments",
            hint="each line needs an id and a whole-number cluster, as `dcli cluster` writes them",
        ) from None
    jsonl.require_unique(ids, source.label)
    outliers = np.flatnonzero(clusters < 0)
    clusters[outliers] = clusters.max(initial=-1) + 1 + np.arange(len(outliers))
    stated = [key for key in _FACTS if records and key in records[0]]
    facts = {key: [jsonl.optional_text(record.get(key)) for record in records] for key in stated}
    return Assignments(ids, clusters, scores, facts)
