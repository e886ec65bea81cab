"""Reads the body of a large file with Arrow, as far as it is regular. All else is left to the csv module."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from dcli import limits
from dcli.packed import Packed, scalar
from dcli_csv.dialect import Dialect


def _whole_rows(data: bytes, dialect: Dialect) -> int:
    """Return how many bytes hold whole rows, or 0 if a quotation mark does not open a cell, close one, or stand twice.

    Arrow would pass over such a mark, where the csv module refuses it.
    """
    if not dialect.quotes or b'"' not in data:
        return len(data)
    codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    marks = np.flatnonzero(codes == ord('"'))
    beside = np.concatenate([codes[marks[::2] - 1], codes[marks[1::2] + 1]])
    if not np.isin(beside, list(f'"\r\n{dialect.delimiter}'.encode())).all():
        return 0
    ends = np.flatnonzero(codes[:-1] == ord("\n")) if len(marks) % 2 else np.array([len(data)])
    return int(ends[np.searchsorted(marks, ends, "right") % 2 == 0][-1])


def _without_empty_rows(table: pa.Table) -> pa.Table:
    empty = None
    for column in table.columns:
        blank = pc.or_(pc.equal(column, scalar("")), pc.utf8_is_space(column))
        empty = blank if empty is None else pc.and_(empty, blank)
        if not pc.any(empty).as_py():
            return table
    return table.filter(pc.invert(empty))


def parse(text: str, dialect: Dialect, width: int) -> tuple[list[Packed], str] | None:
    """Split lines, the first of which starts a row, into ``width`` columns. Return those, and any unfinished row.

    Return None unless every row is well formed and has so many cells.
    """
    names = list(map(str, range(width)))
    try:
        data = text.encode()  # Arrow would drop U+FEFF at its start.
        if not (end := _whole_rows(data, dialect)) or len(text) > limits.CELL or text[0] == "\ufeff":
            return None
        # Between two blocks, Arrow takes CR LF for a line's end even within quotation marks.
        block = end + 1 if b'"' in data and b"\r" in data else end // 4 + 2**16
        # Arrow's threads may let go of the buffer late. One of Python's would then need an interpreter that has ended.
        buffer = pa.allocate_buffer(end, pa.system_memory_pool())
        pa.FixedSizeBufferWriter(buffer).write(memoryview(data)[:end])
        table = csv.read_csv(
            pa.BufferReader(buffer),
            csv.ReadOptions(block_size=block, column_names=names),
            csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=dialect.quotes and '"', newlines_in_values=b'"' in data
            ),
            csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())),
            pa.system_memory_pool(),
        )
    except ValueError:
        return None
    return list(map(Packed, _without_empty_rows(table).columns)), data[end:].decode()
