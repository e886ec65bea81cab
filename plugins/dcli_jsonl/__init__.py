"""Reads and writes tables as one JSON object a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Reading, Source, Table


@dataclass(frozen=True)
class JsonlLoader:
    """One JSON object a line; nested objects become columns such as address.city."""

    extensions: ClassVar[tuple[str, ...]] = (".jsonl", ".ndjson")
    magic: ClassVar[tuple[bytes, ...]] = (b"{",)

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        from dcli_jsonl.records import read_lines

        return read_lines(source, reading)


@dataclass(frozen=True)
class JsonlWriter:
    """One JSON object a line."""

    extensions: ClassVar[tuple[str, ...]] = (".jsonl", ".ndjson")

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        from dcli.streams.jsonl import write_lines
        from dcli_jsonl.objects import objects

        write_lines(objects(parts), stream)


@hookimpl
def dcli_loader() -> type[JsonlLoader]:
    return JsonlLoader


@hookimpl
def dcli_writer() -> type[JsonlWriter]:
    return JsonlWriter
