"""Columns that have types: lists of Python values, Arrow arrays, and pandas or polars series."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, TypeAlias

from dcli.packed import LONG, Packed, packed_if_long

Typed: TypeAlias = Any


def library(value: object) -> str:
    """Name the package that a value's class, or the pandas or polars class behind it, comes from."""
    homes = [cls.__module__.partition(".")[0] for cls in type(value).__mro__]
    return next((home for home in homes if home in ("pandas", "polars")), homes[0])


def cell(value: Any) -> str:
    """Spell a value as a cell. Missing values and NaN are blank, bytes are hexadecimal, and nested values JSON."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell, skipkeys=True)
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 80:
        return format(value, "f")
    return value.hex() if isinstance(value, bytes) else str(value)


def as_list(column: Typed) -> list[Any]:
    """Return a column's values as Python's own, with None for those that are missing."""
    values: list[Any]
    match library(column):
        case "pandas":
            values = [None if gone else value for value, gone in zip(column.tolist(), column.isna(), strict=True)]
        case "polars":
            values = column.to_list()
        case "pyarrow":
            values = _arrow_values(column)
        case "numpy":
            values = column.tolist()
        case _:
            values = list(column)
    return values


def _arrow_values(column: Typed) -> list[Any]:
    try:
        values: list[Any] = column.to_pylist()
    except (ValueError, OverflowError):  # Python has no type for nanoseconds, or for years past 9999.
        values = column.cast("string").to_pylist()
    return values


def texts(column: Typed) -> Sequence[str]:
    """Spell a column as cells."""
    kind = str(getattr(column, "type", None) or getattr(column, "dtype", "")).lower()
    if kind in ("float", "float32"):  # As a double, a single-precision 0.1 would be 0.10000000149011612.
        import numpy as np

        return [cell(float(text)) for text in np.array(as_list(column), np.float32).astype(str).tolist()]
    if library(column) == "numpy" and kind in ("int64", "float64") and (column == column).all():
        # Fewer numbers do not repay importing Arrow.
        return Packed.spelling(column) if len(column) >= 16 * LONG else list(map(str, column.tolist()))
    if re.fullmatch(r"u?int\d+|str|(large_)?string(_view)?", kind) and (
        library(column) == "pyarrow" or len(column) >= LONG
    ):
        array = as_arrow(column)
        if array is not None:
            array.validate(full=True)
            return packed_if_long(array)
    return list(map(cell, as_list(column)))


def as_arrow(column: Typed) -> Any | None:
    """Return a column as an Arrow array, or None if no one type holds all its values unchanged."""
    import pyarrow as pa

    try:
        match library(column):
            case "pyarrow":
                return column
            case "polars":
                return column.to_arrow()
            case "pandas" | "numpy" if column.dtype != object:
                return pa.array(column)
        values = as_list(column)
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {date, datetime}:  # A spreadsheet gives midnight as a date.
            values = [datetime.combine(value, time()) if type(value) is date else value for value in values]
        array = pa.array(values)
        plain = len(kinds) == 1 and kinds.isdisjoint((list, dict, tuple))
        exact = plain or (bool not in kinds and dict not in kinds and array.to_pylist() == values)
        return array if kinds and exact and "struct<>" not in str(array.type) else None
    except (pa.ArrowException, ValueError, TypeError, OverflowError):
        return None


def take(column: Typed, positions: Sequence[int]) -> Typed:
    """Return the values at these positions."""
    match library(column):
        case "pandas":
            return column.iloc[list(positions)]
        case "polars":
            return column.gather(list(positions))
        case "pyarrow":
            return column.take(list(positions)) if positions else column[:0]
        case "numpy":
            return column[list(positions)]
    return [column[i] for i in positions]


def join(pieces: Sequence[Typed | int]) -> Typed:
    """Put columns end to end. A number stands for so many missing values."""
    columns = [piece for piece in pieces if not isinstance(piece, int)]
    if len(pieces) == 1 and columns:
        return columns[0]
    kinds = {(library(column), str(getattr(column, "type", getattr(column, "dtype", "")))) for column in columns}
    home = next(iter(kinds))[0] if len(kinds) == 1 else None
    if home == "pyarrow":
        import pyarrow as pa

        arrays = [pa.nulls(piece, columns[0].type) if isinstance(piece, int) else piece for piece in pieces]
        return pa.chunked_array(
            [chunk for array in arrays for chunk in getattr(array, "chunks", [array])], columns[0].type
        )
    if home == "polars":
        import polars

        return polars.concat([columns[0].clear(piece) if isinstance(piece, int) else piece for piece in pieces])
    if home == "pandas" and len(columns) == len(pieces):
        import pandas

        return pandas.concat(columns, ignore_index=True)
    return [value for piece in pieces for value in ([None] * piece if isinstance(piece, int) else as_list(piece))]
