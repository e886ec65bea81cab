"""Reads and writes delimited text. Cells stay text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, BinaryIO, ClassVar

from dcli import InputError, Option, Reading, Source, Table, hookimpl


@dataclass(frozen=True)
class CsvLoader:
    """Comma-, semicolon-, tab- or pipe-separated text."""

    extensions: ClassVar[tuple[str, ...]] = (".csv", ".tsv")
    delimiter: Annotated[str, Option("Character between cells.")] = ","

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        csv.field_size_limit(2**24)
        with io.TextIOWrapper(source.open(), reading.encoding or "utf-8-sig", newline="") as text:
            header, *rows = filter(None, csv.reader(text, delimiter=self.delimiter, strict=True))
        if any(len(row) != len(header) for row in rows):
            raise InputError(f"{source.label} has rows of different lengths")
        yield Table.from_rows(source.name, header, rows)


@dataclass(frozen=True)
class CsvWriter:
    """Comma-separated UTF-8 text."""

    extensions: ClassVar[tuple[str, ...]] = (".csv",)

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        for number, part in enumerate(parts):
            text = io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            if number == 0:
                writer.writerow(part.columns)
            writer.writerows(zip(*part.columns.values(), strict=True))
            stream.write(text.getvalue().encode())


@hookimpl
def dcli_loader() -> type[CsvLoader]:
    return CsvLoader


@hookimpl
def dcli_writer() -> type[CsvWriter]:
    return CsvWriter
