"""Writes one sheet. Whatever Excel would round, shift or evaluate is written as text."""

from __future__ import annotations

import io
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, BinaryIO

import xlsxwriter

from dcli import InputError, Table, typed

_ROWS, _COLUMNS, _CHARACTERS = 2**20, 2**14, 2**15 - 1
_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def _too_much(what: str) -> InputError:
    return InputError(f"an xlsx file cannot hold {what}", hint="write CSV or Parquet instead")


def _is_number(value: Any, text: str) -> bool:
    if isinstance(value, float):
        return abs(value) < 1e308 and float(f"{float(text):.16g}") == float(text)
    return isinstance(value, int | Decimal) and text[-1:].isdigit() and len(text.lstrip("-0.").replace(".", "")) <= 15


def _is_moment(value: Any) -> bool:
    if isinstance(value, timedelta):
        return value >= timedelta() and not value.microseconds % 1000
    precise = getattr(value, "microsecond", 0) % 1000 or getattr(value, "nanosecond", 0)
    plain = isinstance(value, date | time) and not precise and getattr(value, "tzinfo", None) is None
    return plain and getattr(value, "year", 2000) > 1900


class _Sheet:
    def __init__(self, book: Any) -> None:
        self.sheet = book.add_worksheet()
        self.sheet.freeze_panes(1, 0)
        self.formats = {kind: book.add_format({"num_format": form}) for kind, form in _FORMATS.items()}

    def put(self, row: int, column: int, text: str, value: Any = None) -> None:
        if isinstance(value, bool):
            self.sheet.write_boolean(row, column, value)
        elif value is not None and _is_number(value, text):
            self.sheet.write_number(row, column, float(text))
        elif value is not None and _is_moment(value):
            form = next(form for kind, form in self.formats.items() if isinstance(value, kind))
            self.sheet.write_datetime(row, column, value, form)
        elif len(text) > _CHARACTERS:
            raise _too_much(f"the {len(text):,} characters in row {row + 1}, column {column + 1}")
        elif text.startswith("<r>") and text.endswith("</r>"):  # The library would take this for its own markup.
            self.sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
        else:
            self.sheet.write_string(row, column, text.encode(errors="backslashreplace").decode())


def write(parts: Iterable[Table], stream: BinaryIO) -> None:
    """Write the header, and then the rows of each part."""
    data = io.BytesIO()
    book = xlsxwriter.Workbook(data, {"in_memory": True, "use_zip64": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # The same table gives the same bytes.
    sheet, top = _Sheet(book), 1
    for part in parts:
        if top + len(part) > _ROWS or len(part.columns) > _COLUMNS:
            raise _too_much(f"more than {_ROWS:,} rows or {_COLUMNS:,} columns")
        for column, (header, cells) in enumerate(part.columns.items()):
            if top == 1:
                sheet.put(0, column, header)
            values = typed.as_list(part.typed[header]) if header in part.typed else [None] * len(cells)
            for row, (text, value) in enumerate(zip(cells, values, strict=True), top):
                if text:
                    sheet.put(row, column, text, value)
        top += len(part)
    book.close()
    stream.write(data.getbuffer())
