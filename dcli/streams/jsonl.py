"""JSON lines, written so that a stream cut short by a killed writer is never valid."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from dcli.errors import InputError

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def encode(records: Iterable[Any]) -> bytes:
    """Return one line a record. A lone surrogate becomes its JSON escape."""
    return "".join([_encode(record) + "\n" for record in records]).encode(errors="backslashreplace")


def write(records: Iterable[Any], stream: BinaryIO) -> None:
    """Write records, ending every flush but the last one byte into the next line."""
    records = iter(records)
    pending = b""
    while block := encode(islice(records, 1024)):
        stream.write(pending + block[:1])
        stream.flush()
        pending = block[1:]
    stream.write(pending)


def read(stream: Iterable[bytes], label: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object with its line number. Blank lines are passed over."""
    for number, line in enumerate(stream, 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            cut = not line.endswith(b"\n")
            raise InputError(
                f"{label} is cut short in line {number}" if cut else f"{label}, line {number}, is not valid JSON",
                hint="did the command that wrote it fail?" if cut else "each line must be one JSON object",
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{label}, line {number}, is not a JSON object", hint="each line must be one object")
        yield number, record


def text(value: Any) -> str:
    """Return a JSON value as a cell."""
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def optional_text(value: Any) -> str | None:
    return None if value is None else text(value)


def require_unique(ids: list[str], label: str) -> None:
    """Refuse a stream in which an id stands twice."""
    seen: set[str] = set()
    for id_ in ids:
        if id_ in seen:
            raise InputError(f"the id {id_!r} stands twice in {label}", hint="every item needs an id of its own")
        seen.add(id_)
