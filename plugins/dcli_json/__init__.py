"""Reads and writes tables as one JSON document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Reading, Source, Table


@dataclass(frozen=True)
class JsonLoader:
    """A JSON list of objects, or an object that holds such lists."""

    extensions: ClassVar[tuple[str, ...]] = (".json",)
    magic: ClassVar[tuple[bytes, ...]] = (b"[{", b"[ ", b"[\n", b"[\r", b"[]", b"{\n", b"{\r")

    def load(self, source: Source, reading: Reading) -> Iterator[Table]:
        from dcli_json.document import read

        return read(source, reading)


@dataclass(frozen=True)
class JsonWriter:
    """A JSON list of objects."""

    extensions: ClassVar[tuple[str, ...]] = (".json",)

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        from dcli_jsonl.objects import objects

        stream.write(b"[")
        for number, line in enumerate(objects(parts)):
            stream.write((b",\n" if number else b"\n") + line.encode(errors="backslashreplace"))
        stream.write(b"\n]\n")


@hookimpl
def dcli_loader() -> type[JsonLoader]:
    return JsonLoader


@hookimpl
def dcli_writer() -> type[JsonWriter]:
    return JsonWriter
