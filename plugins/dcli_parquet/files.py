"""Parquet through pyarrow, whose arrays are kept as the columns' typed values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from dcli import InputError, Reading, Source, Table, limits, typed
from dcli.packed import Packed
from dcli.tables import concatenate, distinct_names

_ROWS_A_GROUP = 2**16


def _parts(file: Any, source: Source, reading: Reading) -> Iterator[Table]:
    facts, schema = file.metadata, file.schema_arrow
    limits.check_shape(min(facts.num_rows, reading.limit or facts.num_rows), len(schema), source.size, source.label)
    groups = map(facts.row_group, range(facts.num_row_groups))
    limits.check_growth(sum(group.total_byte_size for group in groups), source.size, source.label)
    names = distinct_names(schema.names)
    batches = file.iter_batches(min(reading.limit or 8192, 8192)) if facts.num_rows else [schema.empty_table()]
    rows = unpacked = 0
    for batch in batches:
        rows, unpacked = rows + len(batch), unpacked + batch.nbytes
        limits.check_growth(unpacked // 10, source.size, source.label)  # A repeated value is stored once.
        yield Table.from_typed(source.name, dict(zip(names, batch.columns, strict=True)))
        if reading.limit and rows >= reading.limit:
            return


def read(source: Source, reading: Reading) -> Iterator[Table]:
    """Yield the parts of the one table in ``source``."""
    local = source.local()
    try:
        with pa.BufferReader(local) if isinstance(local, bytes) else local.open("rb") as stream:
            yield from _parts(pq.ParquetFile(stream), source, reading)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"{source.label} cannot be read as Parquet: {reason}", hint="is the file complete?") from None


def _text(cells: Sequence[str]) -> Any:
    array = Packed.of(cells, "backslashreplace").array
    groups = [array[start : start + _ROWS_A_GROUP] for start in range(0, len(array), _ROWS_A_GROUP)]
    # Offsets into plain strings have 32 bits, so each group gets a buffer of its own.
    return pa.chunked_array([pa.concat_arrays(group.chunks).cast(pa.string()) for group in groups], pa.string())


def _arrow(table: Table, types: bool) -> Any:
    found = {header: typed.as_arrow(column) for header, column in table.typed.items()} if types else {}
    arrays = [_text(cells) if found.get(header) is None else found[header] for header, cells in table.columns.items()]
    return pa.table(arrays, names=list(table.columns))


def write(parts: Iterable[Table], stream: BinaryIO) -> None:
    """Write parts as they come. Those with types are gathered first, unless they say that these are ``uniform``."""
    uniform, parts = getattr(parts, "uniform", False), iter(parts)
    first = next(parts, Table("", {}))
    if first.typed and not uniform:
        pq.write_table(_arrow(concatenate("", chain([first], parts)), types=True), stream)
        return
    held = [_arrow(first, types=uniform)]
    with pq.ParquetWriter(stream, held[0].schema) as writer:
        for part in parts:
            if sum(map(len, held)) >= _ROWS_A_GROUP:
                writer.write_table(pa.concat_tables(held))
                held = []
            held.append(_arrow(part, types=uniform))
        writer.write_table(pa.concat_tables(held))
