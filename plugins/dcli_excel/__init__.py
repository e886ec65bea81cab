"""Reads Excel and OpenDocument spreadsheets, and writes xlsx."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, BinaryIO, ClassVar

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Reading, Source, Table


@dataclass(frozen=True)
class ExcelLoader:
    """Excel and OpenDocument spreadsheets; each sheet is a table."""

    extensions: ClassVar[tuple[str, ...]] = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
    magic: ClassVar[tuple[bytes, ...]] = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
    sheet: Annotated[str | None, Option("Read only this sheet: a name, or a number from 1.", metavar="NAME")] = None

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        from dcli_excel.reader import read

        return read(source, reading, self.sheet)


@dataclass(frozen=True)
class XlsxWriter:
    """An Excel workbook, in which text is never a formula."""

    extensions: ClassVar[tuple[str, ...]] = (".xlsx",)
    binary: ClassVar[bool] = True

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        from dcli_excel.writer import write

        write(parts, stream)


@hookimpl
def dcli_loader() -> type[ExcelLoader]:
    return ExcelLoader


@hookimpl
def dcli_writer() -> type[XlsxWriter]:
    return XlsxWriter
