"""pandas and polars frames, in and out. Neither library is imported unless its frames are in use."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol, TypeGuard

from dcli import typed
from dcli.tables import Table, distinct_names


class Frame(Protocol):
    """A pandas or polars ``DataFrame``."""

    @property
    def columns(self) -> Any: ...

    @property
    def dtypes(self) -> Any: ...


def is_frame(value: object) -> TypeGuard[Frame]:
    """Say whether a value is a frame."""
    return typed.library(value) in ("pandas", "polars") and hasattr(value, "columns")


def _levels(frame: Any) -> list[str]:
    """Return the names of a pandas index that no column has, nor will have."""
    taken = {*map(str, frame.columns), "cluster", "score", "source"}
    names = list(frame.index.names)
    return [name for name in names if isinstance(name, str) and name not in taken and names.count(name) == 1]


def from_frame(frame: Any, name: str = "frame") -> Table:
    """Return a frame as a table that remembers its types. A pandas index is a column only if it has a name."""
    if typed.library(frame) == "pandas":
        series = [frame.index.get_level_values(name).to_series(frame.index) for name in _levels(frame)]
        series += [column for _, column in frame.items()]
    else:
        series = (frame.collect() if hasattr(type(frame), "collect") else frame).get_columns()
    return Table.from_typed(name, dict(zip(distinct_names(str(one.name) for one in series), series, strict=True)))


def to_pandas(table: Table) -> Any:
    """Return a table as a pandas frame."""
    import pandas

    def series(header: str) -> Any:
        column = table.typed.get(header, table.columns[header])
        if typed.library(column) == "pandas":
            return column.reset_index(drop=True)
        if typed.library(column) == "numpy":
            return pandas.Series(column)
        values = typed.as_list(column)
        kinds = set(map(type, values))
        return pandas.Series(pandas.array(values) if kinds in ({int, type(None)}, {bool, type(None)}) else values)

    return pandas.DataFrame({header: series(header) for header in table.columns})


def to_polars(table: Table) -> Any:
    """Return a table as a polars frame."""
    import polars

    def series(header: str) -> Any:
        column, cells = table.typed.get(header), getattr(table.columns[header], "array", table.columns[header])
        if column is not None and typed.library(column) != "polars":
            column = typed.as_arrow(column)
        found = polars.Series(cells, dtype=polars.String) if column is None else polars.Series(column)
        return found.alias(header)

    return polars.DataFrame({header: series(header) for header in table.columns})


def like(inputs: object, table: Table) -> Any:
    """Return a result as the kind of frame that the inputs were, or as it is if they were not frames.

    A pandas result whose rows are those of one input frame has that frame's index and column labels.
    """
    given = list(
        inputs.values() if isinstance(inputs, Mapping) else inputs if isinstance(inputs, list | tuple) else [inputs]
    )
    frames: list[Any] = [one for one in given if is_frame(one)]
    if not frames:
        return table
    if typed.library(frames[0]) == "polars":
        return to_polars(table)
    result = to_pandas(table)
    indexes = [column.index for column in table.typed.values() if typed.library(column) == "pandas"]
    if len(given) == 1 and indexes and all(index.equals(frames[0].index) for index in indexes):
        labels = {str(label): label for label in frames[0].columns}
        result = result.drop(columns=_levels(frames[0]), errors="ignore")
        result.index, result.columns = frames[0].index, [labels.get(header, header) for header in result.columns]
    return result
