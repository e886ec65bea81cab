"""Vectors as one standard NPY array, followed by JSON lines that say what each vector stands for."""

from __future__ import annotations

import io
import struct
import warnings
from collections.abc import Iterable
from typing import Any, BinaryIO, get_args

import numpy as np
from numpy.lib import format as npy

from dcli.data import Floats, Vectors
from dcli.errors import InputError
from dcli.items import Facts, Unit
from dcli.sources import Source
from dcli.streams import jsonl

MAGIC = b"\x93NUMPY"
VERSION = 1
HEADER_SIZE = 448
"""NumPy pads its own headers to 128 bytes. Ours are longer, which says that a trailer must follow."""
FACTS = ("source", "table", "name", "type")


def write_array(chunks: Iterable[Floats], count: int, stream: BinaryIO) -> None:
    """Write the header and ``count`` vectors, given in at least one chunk."""
    for number, chunk in enumerate(chunks):
        if number == 0:
            header = repr({"descr": "<f4", "fortran_order": False, "shape": (count, chunk.shape[1])})
            size = HEADER_SIZE - len(MAGIC) - 4
            stream.write(MAGIC + struct.pack("<BBH", 1, 0, size) + header.ljust(size - 1).encode() + b"\n")
        stream.write(chunk.astype("<f4", copy=False).tobytes())


def write_trailer(ids: list[str], facts: Facts, unit: Unit | None, embedder: str | None, stream: BinaryIO) -> None:
    """Write the metadata line, and a line an item."""
    stream.write(jsonl.encode([{"dcli": VERSION, "count": len(ids), "unit": unit, "embedder": embedder}]))
    lines = (
        {"id": id_} | {key: values[i] for key, values in facts.items() if values[i] is not None}
        for i, id_ in enumerate(ids)
    )
    jsonl.write(lines, stream)


def _cut_short(source: Source) -> InputError:
    return InputError(f"{source.label} is cut short", hint="did the command that wrote it fail?")


def _header(source: Source, stream: BinaryIO) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = npy.read_magic(stream)
            shape, fortran, dtype = (npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0)(stream)
    except Exception:  # NumPy evaluates the header as a Python literal, which fails in many ways.
        raise InputError(
            f"{source.label} has a cut or damaged NPY header", hint="did the command that wrote it fail?"
        ) from None
    if dtype.kind not in "fiub":
        raise InputError(f"{source.label} holds {dtype} values, not numbers", hint="pickled arrays are never loaded")
    if len(shape) != 2 or shape[0] < 0 or not 0 < shape[1] < 2**31:
        raise InputError(f"{source.label} holds an array of shape {shape}", hint="save one row of numbers an item")
    return shape, fortran, dtype


def facts_of(records: list[dict[str, Any]]) -> Facts:
    """Collect the facts that any of these item lines states."""
    stated = [key for key in FACTS if any(record.get(key) is not None for record in records)]
    return {key: [jsonl.optional_text(record.get(key)) for record in records] for key in stated}


def _with_trailer(array: Floats, source: Source, stream: BinaryIO) -> Vectors:
    trailer = stream.read()
    if not trailer.endswith(b"\n"):
        raise _cut_short(source)
    records = [record for _, record in jsonl.read(io.BytesIO(trailer), f"the trailer of {source.label}")]
    meta = records.pop(0) if records else {}
    if isinstance(meta.get("dcli"), int) and meta["dcli"] > VERSION:
        raise InputError(f"{source.label} has format version {meta['dcli']}", hint="upgrade dcli to read it")
    if len(records) < len(array):
        raise _cut_short(source)
    sound = meta.get("dcli") == VERSION and meta.get("unit") in (None, *get_args(Unit))
    if not sound or len(records) != len(array) or not all("id" in record for record in records):
        raise InputError(f"the trailer of {source.label} does not describe its vectors", hint="embed the input again")
    ids = [jsonl.text(record["id"]) for record in records]
    jsonl.require_unique(ids, source.label)
    return Vectors(array, ids, meta.get("unit"), jsonl.optional_text(meta.get("embedder")), facts_of(records))


def read_npy(source: Source) -> Vectors:
    """Read our stream or a bare NPY, whose ids are row numbers. A float32 file is mapped, not copied."""
    with source.open() as stream:
        shape, fortran, dtype = _header(source, stream)
        start = stream.tell()
        end = start + shape[0] * shape[1] * dtype.itemsize
        if source.size < end:
            raise _cut_short(source)
        local = source.local()
        buffer: Any = local if isinstance(local, bytes) else np.memmap(local, mode="r")
        stored = np.ndarray(shape, dtype, buffer, start, order="F" if fortran else "C")
        with np.errstate(over="ignore", invalid="ignore"):
            array = np.ascontiguousarray(stored, np.float32)
        if start != HEADER_SIZE:
            return Vectors(array, [str(number) for number in range(len(array))])
        stream.seek(end)
        return _with_trailer(array, source, stream)
