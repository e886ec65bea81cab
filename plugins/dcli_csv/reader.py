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
_STRETCH, _STRETCH_A_COLUMN = 2**20, 2**13
"""The characters that Arrow reads at once: few enough for the cache, and enough to be worth a call a column."""
_WIDE = 500
"""The columns beyond which Arrow's cost for each outweighs its speed."""
_LARGE = 2**23
"""The bytes from which it pays to import Arrow."""
_declared = re.compile(r"sep=([^\"\r\n])\1*\r?\n?", re.IGNORECASE).fullmatch
"""The first line by which a file tells Excel its delimiter."""


def _line_ends(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def _lines_in(rows: Sequence[Sequence[str]]) -> int:
    return len(rows) + sum(_line_ends(cell) for row in rows for cell in row)


class _Text:
    """The text that is still unread. It is taken by the line or by the stretch, and can be put back."""

    def __init__(self, unread: Iterator[str]) -> None:
        self.unread, self.at_hand = unread, io.StringIO()

    def _buffers(self) -> Iterator[io.StringIO]:
        yield self.at_hand
        for block in self.unread:
            self.at_hand = io.StringIO(block, newline="")
            yield self.at_hand

    def lines(self) -> Iterator[str]:
        """Iterate over the lines, until `stretch` or `put_back` is called."""
        return chain.from_iterable(self._buffers())

    def stretch(self, length: int) -> str:
        pieces = [self.at_hand.read()]
        while sum(map(len, pieces)) < length and (block := next(self.unread, "")):
            pieces.append(block)
        return "".join(pieces)

    def put_back(self, text: str) -> None:
        self.at_hand = io.StringIO(text + self.at_hand.read(), newline="")


class _Rows:
    """Batches of rows, which know the line that they start in."""

    def __init__(self, text: _Text, found: dialect.Dialect, label: str, skipped: int) -> None:
        self.text, self.dialect, self.label, self.skipped = text, found, label, skipped
        self.reader, self.line = found.reader(text.lines()), 1
        self.irregular = 0
        """How many lines ``reader`` is to read before `in_bulk` tries again."""

    def in_bulk(self, width: int) -> Sequence[Sequence[str]] | None:
        """Return the columns of the next stretch, if that is regular."""
        if self.reader.line_num < self.irregular:
            return None
        from dcli_csv.packed_reader import parse

        stretch = self.text.stretch(_STRETCH + width * _STRETCH_A_COLUMN)
        columns, rest = parse(stretch, self.dialect, width) or (None, stretch)
        self.skipped += self.reader.line_num + _line_ends(stretch) - _line_ends(rest)
        self.text.put_back(rest)
        self.reader, self.irregular = self.dialect.reader(self.text.lines()), 0 if columns else _line_ends(rest)
        return columns

    def next(self, count: int) -> list[list[str]]:
        self.line = self.skipped + self.reader.line_num + 1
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
    text = _Text(blocks(source, reading.encoding))
    lines, lookahead = text.lines(), LOOKAHEAD + (reading.header_row or 0)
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
    text.put_back("".join(head))
    batches = _Rows(text, found, source.label, skipped=blank + bool(declared))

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
    bulk = source.size >= _LARGE and width <= _WIDE and reading.limit is None and found.plain
    packed = None
    while True:
        limits.check_shape(total + len(packed[0] if packed else rows), width, source.size, source.label)
        cells = packed or batches.columns(rows, width)
        yield Table(source.name, {name: cells[i] for name, i in names.kept(cells).items()})
        total += len(cells[0])
        wanted = max(16, _CELLS_A_PART // width)
        if reading.limit is not None:
            wanted = min(wanted, reading.limit - total)
        packed = batches.in_bulk(width) if bulk else None
        if not packed and (wanted <= 0 or not (rows := batches.next(wanted))):
            return
