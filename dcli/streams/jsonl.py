"""JSON lines, written so that a stream cut short by a killed writer is never valid."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, AnyStr, BinaryIO

from dcli.errors import InputError

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_ATOM = 4096
"""The most bytes that a pipe takes whole or not at all."""


def encode(records: Iterable[Any]) -> bytes:
    """Return one line a record. A lone surrogate becomes its JSON escape."""
    return "".join([_encode(record) + "\n" for record in records]).encode(errors="backslashreplace")


def write_lines(lines: Iterable[str], stream: BinaryIO) -> None:
    """Write lines of JSON. In a pipe, every write but the last is whole or absent, and ends inside a line."""
    lines, piped = iter(lines), not stream.seekable()
    pending = b""
    while block := "".join([line + "\n" for line in islice(lines, 256)]).encode(errors="backslashreplace"):
        pending += block
        start, last = 0, len(pending) - 2
        while start < last:
            end = min(start + _ATOM, last) if piped else last
            while pending[end] == 10 or pending[end - 1] == 10:
                end -= 1
            stream.write(pending[start:end])
            stream.flush()
            start = end
        pending = pending[start:]
    stream.write(pending)


def write(records: Iterable[Any], stream: BinaryIO) -> None:
    """Write one line a record."""
    write_lines(map(_encode, records), stream)


def read(
    stream: Iterable[AnyStr], label: str, decode: Callable[[Any], Any] = json.loads
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object with its line number. Blank lines are passed over."""
    for number, line in enumerate(stream, 1):
        if line.isspace():
            continue
        try:
            record = decode(line)
        except RecursionError:
            raise InputError(f"{label}, line {number}, nests JSON too deeply", hint="flatten it first") from None
        except ValueError:
            cut = line[-1:] not in ("\n", b"\n")
            raise InputError(
                f"{label} is cut short in line {number}" if cut else f"{label}, line {number}, is not valid JSON",
                hint="did the command that wrote it fail?" if cut else "each line must be one JSON object",
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{label}, line {number}, is not a JSON object", hint="each line must be one object")
        yield number, record


def text(value: Any) -> str:
    """Return a JSON value as a cell."""
    if value is None or isinstance(value, str):
        return value or ""
    try:
        return json.dumps(value, ensure_ascii=False)
    except RecursionError:
        raise InputError("a value nests JSON too deeply", hint="flatten it first") from None


def optional_text(value: Any) -> str | None:
    return None if value is None else text(value)


def require_unique(ids: list[str], label: str) -> None:
    """Refuse a stream in which an id stands twice."""
    seen: set[str] = set()
    for id_ in ids:
        if id_ in seen:
            raise InputError(f"the id {id_!r} stands twice in {label}", hint="every item needs an id of its own")
        seen.add(id_)
