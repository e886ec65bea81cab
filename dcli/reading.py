"""The input flags, which are the same on every command that reads data."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from dcli.items import Evidence, Unit
from dcli.options import Option, validate


class ReadOptions(TypedDict, total=False):
    """The fields of `Reading`, as keywords of the Python API."""

    unit: Unit | None
    id: str | None
    source: str | None
    fields: Sequence[str] | None
    exclude: Sequence[str] | None
    evidence: Evidence
    sample: int
    descriptions: str | os.PathLike[str] | None
    loader: str | None
    encoding: str | None
    no_header: bool
    header_row: int | None
    skip_unreadable: bool
    loaders: Sequence[Any]
    notes: bool


@dataclass(frozen=True)
class Reading:
    """How input is read and turned into items."""

    unit: Annotated[Unit | None, Option("What an item is; rows, unless the input is items.")] = None
    id: Annotated[str | None, Option("Column that identifies a row.", metavar="COL")] = None
    source: Annotated[str | None, Option("Column that says where a row came from.", metavar="COL")] = None
    fields: Annotated[Sequence[str] | None, Option("Compare only these columns.")] = None
    exclude: Annotated[Sequence[str] | None, Option("Do not compare these columns.")] = None
    evidence: Annotated[Evidence, Option("Compare headers, cells or both.")] = "both"
    sample: Annotated[
        int, Option("Rows read from each table when items are columns or tables; 0 is all.", at_least=0)
    ] = 10_000
    descriptions: Annotated[
        str | os.PathLike[str] | None, Option("Table of table,column,description,unit.", metavar="FILE")
    ] = None
    loader: Annotated[str | None, Option("Loader to use, whatever the extension.", metavar="NAME")] = None
    encoding: Annotated[str | None, Option("Encoding of text that is not UTF-8.", metavar="NAME")] = None
    no_header: Annotated[bool, Option("The first row is data.")] = False
    header_row: Annotated[
        int | None, Option("Row that holds the header; found if not given.", at_least=1, metavar="N")
    ] = None
    skip_unreadable: Annotated[bool, Option("Name and skip tables that cannot be read.")] = False
    loaders: Sequence[Any] = ()
    """Configured loaders, which stand in for the plain ones of their class."""
    notes: bool = True
    """Whether to say what was assumed about a file."""

    def __post_init__(self) -> None:
        validate(self)

    def note(self, message: str) -> None:
        if self.notes:
            print(message, file=sys.stderr)

    @property
    def limit(self) -> int | None:
        """The most rows that are wanted of one table."""
        return (self.sample or None) if self.unit in ("columns", "tables") else None
