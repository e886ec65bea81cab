"""Finds the partition and its items in what the command line names."""

from __future__ import annotations

import os
from collections.abc import Sequence

import dcli
from dcli import Assignments, Context, Items, ReadOptions, Source, UsageError
from dcli.items import Unit
from dcli.sources import expand
from dcli.streams.items import first_record
from dcli_clustered import read_clustered

_ASSIGNMENT_KEYS = {"id", "cluster", "score", "table", "name", "label"}


def read_result(file: str, inputs: Sequence[str], reading: ReadOptions, context: Context) -> tuple[Assignments, Items]:
    """Read assignments and their ``inputs`` or, without those, the output of ``dedupe``."""
    source = Source.of(file)
    if inputs:
        assignments = dcli.read_assignments(source)
        reading["unit"] = reading.get("unit") or _unit(assignments, inputs)
        return assignments, dcli.load(inputs, **reading)
    if _holds_assignments(source):
        raise UsageError(f"{source.label} holds assignments, but not their items", hint="add --items INPUT")
    data = read_clustered(source, context, **reading)
    return Assignments(data.rows.ids, data.clusters), data.rows


def _holds_assignments(source: Source) -> bool:
    """Tell assignments from rows that ``dedupe`` wrote as JSON lines."""
    keys = (first_record(source) or {}).keys()
    return {"id", "cluster"} <= keys <= _ASSIGNMENT_KEYS and ("table" in keys or "name" not in keys)


def _unit(assignments: Assignments, inputs: Sequence[str]) -> Unit | None:
    """Assignments of columns name their tables, and those of tables have the files' stems as ids."""
    if "table" in assignments.facts:
        return "columns"
    names = [source.name for source in expand(inputs)] if all(map(_rereadable, inputs)) else []
    return "tables" if not set(names).isdisjoint(assignments.ids) else None


def _rereadable(path: str) -> bool:
    return os.path.isdir(path) or os.path.isfile(path)
