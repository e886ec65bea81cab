"""Limits on input, set well above real use, so that a damaged or hostile file is refused before it fills memory."""

from __future__ import annotations

from dcli.errors import InputError

CELL = 2**24
"""Characters in a cell of delimited text."""
LINE = 2**26
"""Characters in a line of a text file."""
COLUMNS = 100_000
SHEET = 2**24
"""Cells in the rectangle of a sheet, unless its file is large enough to hold more."""
DEPTH = 100
"""Objects and lists within one another, in JSON."""
GROWTH = 200
ALLOWANCE = 2**28
"""A file may unpack to `GROWTH` times its size, or to this many bytes if that is more."""
BYTES_A_CELL = 8
"""What a cell counts for, even an empty one."""


def check_columns(count: int, label: str) -> None:
    """Refuse a table that is too wide."""
    if count > COLUMNS:
        raise InputError(f"{label} has more than {COLUMNS:,} columns", hint="check its format, or split it by column")


def check_growth(unpacked: int, size: int, label: str) -> None:
    """Refuse a file of ``size`` bytes that stands for far more."""
    if unpacked > max(ALLOWANCE, GROWTH * size):
        raise InputError(
            f"{label} unpacks to more than {ALLOWANCE >> 20} MB and {GROWTH} times its size",
            hint="if that is right, save it as plain CSV first",
        )


def check_shape(rows: int, columns: int, size: int, label: str) -> None:
    """Refuse a table that is too wide, or has far more cells than its file could spell out."""
    check_columns(columns, label)
    if rows * columns * BYTES_A_CELL > max(ALLOWANCE, GROWTH * size):
        raise InputError(
            f"{label} would fill {rows:,} rows of {columns:,} columns, far more cells than it holds",
            hint="if that is right, save it as plain CSV with every cell written out",
        )
