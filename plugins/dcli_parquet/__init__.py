"""Reads and writes Parquet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Reading, Source, Table


@dataclass(frozen=True)
class ParquetLoader:
    """Apache Parquet."""

    extensions: ClassVar[tuple[str, ...]] = (".parquet", ".pq")
    magic: ClassVar[tuple[bytes, ...]] = (b"PAR1\x15",)

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        from dcli_parquet.files import read

        return read(source, reading)


@dataclass(frozen=True)
class ParquetWriter:
    """Apache Parquet."""

    extensions: ClassVar[tuple[str, ...]] = (".parquet", ".pq")
    binary: ClassVar[bool] = True

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        from dcli_parquet.files import write

        write(parts, stream)


@hookimpl
def dcli_loader() -> type[ParquetLoader]:
    return ParquetLoader


@hookimpl
def dcli_writer() -> type[ParquetWriter]:
    return ParquetWriter
