"""Reads and writes vectors in whichever stream format they come."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from dcli.data import Floats, Vectors
from dcli.errors import InputError
from dcli.items import Items
from dcli.output import Output, open_output
from dcli.sources import Source
from dcli.streams import jsonl, npy
from dcli.streams.items import parse_items, unit_of


def _matrix(rows: list[Any], label: str) -> Floats:
    try:
        with np.errstate(over="ignore"):
            array = np.array(rows, np.float32)
    except (ValueError, TypeError, OverflowError):
        array = np.empty(0, np.float32)
    if array.ndim != 2 or not array.size:
        raise InputError(
            f"{label} does not hold vectors of one length",
            hint="run `dcli embed` first, or `dcli load` for a clusterer that reads fields",
        )
    return array


def _read_lines(source: Source) -> tuple[Vectors | None, Items | None]:
    with source.open() as stream:
        lines = [(source.label, number, record) for number, record in jsonl.read(stream, source.label)]
    records = [record for *_, record in lines]
    if not any("vector" in record for record in records):
        return None, parse_items(lines)
    items = parse_items(lines) if unit_of(records[0]) else None
    ids = [jsonl.text(record.get("id", number)) for number, record in enumerate(records)]
    jsonl.require_unique(ids, source.label)
    array = _matrix([record.get("vector") for record in records], source.label)
    return Vectors(array, ids, None if items is None else items.unit, None, npy.facts_of(records)), items


def read_stream(location: str | os.PathLike[str] | Source) -> tuple[Vectors | None, Items | None]:
    """Read vectors, items or both, telling NPY, JSON lines and plain text apart by their first bytes."""
    source = location if isinstance(location, Source) else Source.of(location)
    head = source.head().removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        raise InputError(f"{source.label} is empty", hint="did the command that wrote it fail?")
    if head.startswith(npy.MAGIC[:1]):
        return npy.read_npy(source), None
    if head.startswith(b"{"):
        return _read_lines(source)
    with source.open() as stream:
        array = _matrix([line.split() for line in stream if not line.isspace()], source.label)
    return Vectors(array, [str(number) for number in range(len(array))]), None


def read_vectors(location: str | os.PathLike[str]) -> Vectors:
    """Read a file of vectors."""
    vectors, _ = read_stream(location)
    if vectors is None:
        raise InputError(f"{location} holds items, but no vectors", hint="run `dcli embed` on it first")
    return vectors


def write_vectors(vectors: Vectors, output: Output = None) -> None:
    """Write vectors as our NPY stream."""
    with open_output(output, binary=True) as stream:
        npy.write_array([vectors.array], len(vectors), stream)
        npy.write_trailer(vectors.ids, vectors.facts, vectors.unit, vectors.embedder, stream)
