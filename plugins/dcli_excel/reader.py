"""Reads sheets through calamine, which gives a formula's stored result and runs nothing."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from dcli import DcliError, InputError, Reading, Source, Table, limits, typed
from dcli.errors import suggest
from dcli.sources import is_readme
from dcli_excel import extent
from dcli_grid import LOOKAHEAD, Columns, filled, find_header, settle_header


def _open(source: Source) -> CalamineWorkbook:
    local = source.local()
    data = local if isinstance(local, bytes) else local.read_bytes()
    if data.startswith(b"PK"):
        extent.check(data, source)
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _value(value: Any) -> Any:
    if type(value) is float:  # A spreadsheet has no other kind of number.
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value.value if type(value) is CellError else None if value == "" else value


def _table(sheet: CalamineSheet, source: Source, reading: Reading, label: str) -> Table | None:
    if sheet.start is None:
        return None
    limits.check_shape(sheet.height, sheet.width, source.size, label)
    lookahead = LOOKAHEAD + (reading.header_row or 0)
    stored = sheet.to_python(nrows=reading.limit and 2 * reading.limit + lookahead, preserve_errors=True)
    above = sheet.start[0] if reading.header_row or sheet.start[0] < LOOKAHEAD // 2 else 0
    values: list[list[Any]] = [[None] * sheet.width] * above + [list(map(_value, row)) for row in stored]
    rows = [list(map(typed.cell, row)) for row in values]
    start = find_header(rows[:lookahead], reading)
    if start is None:
        return None
    names = Columns(settle_header(rows[:lookahead], start, sheet.width, reading, label), reading)
    body = [i for i in range(start + (not reading.no_header), len(rows)) if filled(rows[i])]
    cells = [[rows[i][column] for i in body] for column in range(sheet.width)]
    kept = names.kept(cells).items()
    return Table("", {h: cells[j] for h, j in kept}, {h: [values[i][j] for i in body] for h, j in kept})


def _chosen(book: CalamineWorkbook, wanted: str | None, label: str) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return [name for name in shown if not is_readme(name)] or shown
    names = [sheet.name for sheet in sheets]
    known = {str(number): name for number, name in enumerate(names, 1)} | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise InputError(f"{label} has no sheet {wanted!r}", hint=suggest(wanted, names, "sheets"))
    return [known[wanted.casefold()]]


def read(source: Source, reading: Reading, wanted: str | None) -> Iterator[Table]:
    """Yield the sheet that is wanted, or else every visible sheet that is not empty."""
    try:
        with _open(source) as book:
            found = {
                name: _table(
                    book.get_sheet_by_name(name, load_merged_cells=False),
                    source,
                    reading,
                    f"sheet {name!r} of {source.label}",
                )
                for name in _chosen(book, wanted, source.label)
            }
    except (DcliError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine is no Exception.
        raise InputError(
            f"{source.label} cannot be read as a spreadsheet: {error}",
            hint="check that it is complete and has no password, or name its format with --loader",
        ) from None
    tables = {name: table for name, table in found.items() if table is not None}
    if not tables:
        raise InputError(f"{source.label} is empty", hint="a table needs at least a header")
    for name, table in tables.items():
        table.name = source.name if len(tables) == 1 else f"{source.name}/{name}"
        yield table
