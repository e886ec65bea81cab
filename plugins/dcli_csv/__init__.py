"""Reads and writes delimited text. Cells stay text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, BinaryIO, ClassVar

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Reading, Source, Table


@dataclass(frozen=True)
class CsvLoader:
    """Comma-, semicolon-, tab- or pipe-separated text."""

    extensions: ClassVar[tuple[str, ...]] = (".csv", ".tsv", ".tab", ".psv")
    delimiter: Annotated[
        str | None, Option("Character between cells, or tab, or none; found if not given.", metavar="CHAR")
    ] = None
    no_quotes: Annotated[bool, Option("Quotation marks are ordinary characters.")] = False

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        from dcli_csv.reader import read

        return read(source, reading, self.delimiter, quotes=not self.no_quotes)


@dataclass(frozen=True)
class CsvWriter:
    """Comma-separated UTF-8 text."""

    extensions: ClassVar[tuple[str, ...]] = (".csv",)
    delimiter: ClassVar[str] = ","

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        from dcli_csv.writer import write

        write(parts, stream, self.delimiter)


@hookimpl
def dcli_loader() -> type[CsvLoader]:
    return CsvLoader


@hookimpl
def dcli_writer() -> type[CsvWriter]:
    return CsvWriter
