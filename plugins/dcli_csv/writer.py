"""Writes delimited text that reads back as it was, with no flags."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import BinaryIO

from dcli import Table

_misleading = re.compile(r"[,;\t|]|^(\s|\ufeff|sep=|[{\[])").search
"""What, in a bare header, would pass for another delimiter or another format."""


def _encoded(rows: Iterable[Sequence[str]], delimiter: str, quote_all: bool = False) -> bytes:
    lines: list[str] = []
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    # The module quotes only those line breaks that its own line end has, so that is CRLF here and LF in the file.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter, quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return "".join([line[:-2] + "\n" for line in lines]).encode(errors="backslashreplace")


def write(parts: Iterable[Table], stream: BinaryIO, delimiter: str) -> None:
    """Write the header, and then the rows of each part."""
    for number, part in enumerate(parts):
        if number == 0:
            stream.write(_encoded([list(part.columns)], delimiter, any(map(_misleading, part.columns))))
        rows = zip(*part.columns.values(), strict=True)
        while block := _encoded(islice(rows, 4096), delimiter, quote_all=len(part.columns) == 1):
            stream.write(block)
