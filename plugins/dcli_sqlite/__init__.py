"""Reads SQLite databases, and never changes them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Reading, Source, Table


@dataclass(frozen=True)
class SqliteLoader:
    """The tables of an SQLite database."""

    extensions: ClassVar[tuple[str, ...]] = (".sqlite", ".sqlite3", ".db")
    magic: ClassVar[tuple[bytes, ...]] = (b"SQLite format 3\0",)
    table: Annotated[str | None, Option("Read only this table or view.", metavar="NAME")] = None

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        from dcli_sqlite.reader import read

        return read(source, reading, self.table)


@hookimpl
def dcli_loader() -> type[SqliteLoader]:
    return SqliteLoader
