"""Writes tab-separated text, which the csv loader reads."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from dcli import hookimpl
from dcli_csv import CsvWriter


@dataclass(frozen=True)
class TsvWriter(CsvWriter):
    """Tab-separated UTF-8 text."""

    extensions: ClassVar[tuple[str, ...]] = (".tsv", ".tab")
    delimiter: ClassVar[str] = "\t"


@hookimpl
def dcli_writer() -> type[TsvWriter]:
    return TsvWriter
