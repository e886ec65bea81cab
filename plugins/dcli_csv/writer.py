"""Writes delimited text that reads back as it was, with no flags."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from dcli import Table
from dcli.packed import Packed

_ROWS, _PACKED_ROWS = 512, 2**14
_misleading = re.compile(r"[,;\t|]|^(\s|\ufeff|sep=|[{\[])").search
"""What, in a bare header, would pass for another delimiter or another format."""


def _quoted(cells: Sequence[str], marks: str, always: bool) -> Sequence[str]:
    """Quote the cells that hold one of ``marks``. Most stretches of a column have none, which one look shows."""
    joined = "".join(cells)
    if not always and not any(mark in joined for mark in marks):
        return cells
    needs = re.compile(f"[{re.escape(marks)}]").search
    return ['"' + cell.replace('"', '""') + '"' if always or needs(cell) else cell for cell in cells]


def _encoded(columns: Iterable[Sequence[str]], delimiter: str, quote_all: bool) -> bytes:
    rows = zip(*(_quoted(cells, delimiter + '"\r\n', quote_all) for cells in columns), strict=True)
    return ("\n".join(map(delimiter.join, rows)) + "\n").encode(errors="backslashreplace")


def _batches(part: Table, size: int) -> Iterator[list[Sequence[str]]]:
    return ([cells[start : start + size] for cells in part.columns.values()] for start in range(0, len(part), size))


def write(parts: Iterable[Table], stream: BinaryIO, delimiter: str) -> None:
    """Write the header, and then the rows of each part."""
    for number, part in enumerate(parts):
        if number == 0:
            stream.write(_encoded(([name] for name in part.columns), delimiter, any(map(_misleading, part.columns))))
        quote_all = len(part.columns) == 1
        if any(isinstance(cells, Packed) for cells in part.columns.values()):
            from dcli_csv.packed_writer import encoded

            stream.writelines(encoded(_batches(part, _PACKED_ROWS), delimiter, quote_all))
        else:
            stream.writelines(_encoded(columns, delimiter, quote_all) for columns in _batches(part, _ROWS))
