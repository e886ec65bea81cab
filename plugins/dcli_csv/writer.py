"""Writes delimited text that reads back as it was, with no flags."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from dcli import Table
from dcli.packed import Packed, scalar

_ROWS, _PACKED_ROWS = 512, 2**15
_ERRORS = "backslashreplace"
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
    return ("\n".join(map(delimiter.join, rows)) + "\n").encode(errors=_ERRORS)


def _encoded_packed(columns: Sequence[Sequence[str]], delimiter: str, quote_all: bool) -> Any:
    """Do as `_encoded` does, without unpacking."""
    import pyarrow.compute as pc

    join, marks = pc.binary_join_element_wise, delimiter + '"\r\n'

    def quoted(cells: Sequence[str]) -> Any:
        packed = Packed.of(cells, _ERRORS)
        array, text = packed.array, bytes(packed.buffers()[0])
        if not quote_all and not any(mark in text for mark in marks.encode()):
            return array
        inner = pc.replace_substring(array, '"', '""') if b'"' in text else array
        needs = pc.match_substring_regex(array, "" if quote_all else f"[{re.escape(marks)}]")
        return pc.if_else(needs, join(scalar(""), inner, scalar(""), scalar('"')), array)

    *first, last = map(quoted, columns)
    return Packed(join(*first, join(last, scalar(""), scalar("\n")), scalar(delimiter))).buffers()[0]


def write(parts: Iterable[Table], stream: BinaryIO, delimiter: str) -> None:
    """Write the header, and then the rows of each part."""
    for number, part in enumerate(parts):
        if number == 0:
            stream.write(_encoded(([name] for name in part.columns), delimiter, any(map(_misleading, part.columns))))
        packed = any(isinstance(cells, Packed) for cells in part.columns.values())
        size, encode = (_PACKED_ROWS, _encoded_packed) if packed else (_ROWS, _encoded)
        for start in range(0, len(part), size):
            columns = [cells[start : start + size] for cells in part.columns.values()]
            stream.write(encode(columns, delimiter, quote_all=len(columns) == 1))
