"""Streams the rows of delimited text, in parts."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from dcli import InputError, Reading, Source, Table, limits
from dcli.decoding import blocks
from dcli_csv import dialect
from dcli_grid import LOOKAHEAD, Columns, filled, find_header, settle_header

_CELLS_A_PART = 2**13
_breaks = re.compile(r"\r\n?|\n").findall
_declared = re.compile(r"sep=([^\"\r\n])\1*\r?\n?", re.IGNORECASE).fullmatch
"""The first line by which a file tells Excel its delimiter."""


def _lines_in(rows: Sequence[Sequence[str]]) -> int:
    return len(rows) + sum(len(_breaks(cell)) for row in rows for cell in row)


class _Rows:
    """Batches of rows, which know the line that they start in."""

    def __init__(self, reader: Iterator[list[str]], label: str, skipped: int) -> None:
        self.reader, self.label, self.skipped = reader, label, skipped
        self.line = 1

    def next(self, count: int) -> list[list[str]]:
        self.line = self.skipped + self.reader.line_num + 1  # type: ignore[attr-defined]
        rows: list[list[str]] = []
        try:
            rows.extend(islice(self.reader, count))
        except csv.Error as error:
            where = f"{self.label}, line {self.line + _lines_in(rows)},"
            if "field limit" in str(error):
                message = f"{where} has a cell of more than {limits.CELL:,} characters"
                raise InputError(message, hint="look for a quotation mark that is never closed") from None
            raise InputError(
                f"{where} has a quotation mark that is never closed, or is closed inside a cell",
                hint="mend the line, or add --no-quotes if quotation marks are ordinary characters in this file",
            ) from None
        return rows

    def columns(self, rows: list[list[str]], width: int) -> list[list[str]]:
        """Turn a batch into columns. Empty rows go, short ones are padded, and a long one is refused."""
        if set(map(len, rows)) != {width}:
            for number, row in enumerate(rows):
                if len(row) > width and filled(row):
                    raise InputError(
                        f"{self.label}, line {self.line + _lines_in(rows[:number])}, has {len(row)} cells, "
                        f"but the table has {width} column{'s' * (width > 1)}",
                        hint="put quotation marks round a cell that holds the delimiter, "
                        "or check --delimiter and --header-row",
                    )
            rows = [row if len(row) == width else row[:width] + [""] * (width - len(row)) for row in rows]
        cells = list(chain.from_iterable(rows))
        if not all(map(str.strip, cells[::width])):
            cells = list(chain.from_iterable(row for row in rows if "".join(row).strip()))
        return [cells[i::width] for i in range(width)]


def _width(rows: Sequence[Sequence[str]], reading: Reading) -> int:
    """Return the header's width, or one more if every row ends in a delimiter that the header lacks."""
    if reading.no_header:
        return max(map(len, rows))
    body = [row for row in rows[1:] if row]
    width = len(rows[0])
    return width + (len(body) > 1 and all(len(row) == width + 1 and not row[-1] for row in body))


def read(source: Source, reading: Reading, delimiter: str | None, quotes: bool) -> Iterator[Table]:
    """Yield the parts of the one table in ``source``."""
    csv.field_size_limit(max(limits.CELL, csv.field_size_limit()))
    given = None if delimiter is None else dialect.named(delimiter)
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in blocks(source, reading.encoding))
    lookahead = LOOKAHEAD + (reading.header_row or 0)
    blank, first = next(((n, line) for n, line in enumerate(lines) if reading.header_row or line.strip()), (0, ""))
    head = [first, *islice(lines, 4 * lookahead)]
    if "\0" in first:
        raise InputError(
            f"{source.label} does not start as text does",
            hint="name its format with --loader, or its encoding, such as --encoding utf-16le",
        )
    if declared := _declared(first):
        given, head = given or declared[1], head[1:]
    found = dialect.find(head, given, quotes, reading, source.label)
    batches = _Rows(found.reader(chain(head, lines)), source.label, skipped=blank + bool(declared))

    rows = batches.next(lookahead)
    while rows and not reading.header_row and not any(map(filled, rows)):
        rows = batches.next(lookahead)
    start = find_header(rows, reading)
    if start is None or not rows[start]:
        missing = f"has no header in row {reading.header_row}" if reading.header_row else "is empty"
        raise InputError(f"{source.label} {missing}", hint="a table needs at least a header")
    width = _width(rows[start:], reading)
    limits.check_columns(width, source.label)
    names = Columns(settle_header(rows, start, width, reading, source.label, blank), reading)
    start += not reading.no_header
    batches.line += _lines_in(rows[:start])
    rows, total = rows[start:], 0
    while True:
        limits.check_shape(total + len(rows), width, source.size, source.label)
        cells = batches.columns(rows, width)
        yield Table(source.name, {name: cells[i] for name, i in names.kept(cells).items()})
        total += len(cells[0])
        wanted = max(16, _CELLS_A_PART // width)
        if reading.limit is not None:
            wanted = min(wanted, reading.limit - total)
        if wanted <= 0 or not (rows := batches.next(wanted)):
            return
