"""Sizes a zipped workbook before calamine, which lays out every cell of a sheet's rectangle, opens it."""

from __future__ import annotations

import io
import re
import zipfile
from typing import IO
from xml.parsers import expat

from dcli import InputError, Source, limits

_addresses = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>').findall
"""The addresses of the cells that have content."""
_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


def _xlsx(part: IO[bytes]) -> tuple[int, int]:
    rows = columns = 0
    while block := part.read(2**20):
        if found := _addresses(block):
            letters, numbers = zip(*found, strict=True)
            widest = max(set(letters), key=lambda name: (len(name), name))
            columns = max(columns, sum((letter - 64) * 26**i for i, letter in enumerate(reversed(widest))))
            rows = max(rows, *map(int, set(numbers)))
    return rows, columns


def _ods(part: IO[bytes]) -> tuple[int, int]:
    """Return the extent of the largest sheet, in which one element may stand for a million rows."""
    largest = extent = (0, 0)
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal largest, extent, row, column
        if tag == f"{_TABLE}table":
            extent, row = (0, 0), 0
        elif tag == f"{_TABLE}table-row":
            row, column = row + int(attributes.get(f"{_TABLE}number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get(f"{_TABLE}number-columns-repeated", 1))
            if any(name.endswith(("value", "value-type")) for name in attributes):
                extent = row, max(extent[1], column)
                largest = max(largest, extent, key=lambda shape: shape[0] * shape[1])

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    parser.ParseFile(part)
    return largest


def check(data: bytes, source: Source) -> None:
    """Refuse a workbook that unpacks too far, or whose cells lie far apart. Reading it tests its checksums too."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_growth(sum(entry.file_size for entry in archive.infolist()), source.size, source.label)
        for entry in archive.infolist():
            with archive.open(entry) as part:
                rows, columns = _ods(part) if entry.filename == "content.xml" else _xlsx(part)
            if rows * columns > max(limits.SHEET, 8 * source.size):
                raise InputError(
                    f"{source.label} would fill {rows:,} rows of {columns:,} columns, far more cells than it holds",
                    hint="delete the stray cells far below or beside the table",
                )
