"""Finds the tables in a JSON document."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from dcli import InputError, Reading, Source, Table
from dcli.decoding import pieces
from dcli_jsonl.records import decode, parts, read_lines, too_deep


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(one, dict) for one in value)


def _lists(document: Any, depth: int = 3) -> dict[str, list[dict[str, Any]]]:
    """Find the lists of objects within an object, such as the ``data`` of a web service's answer."""
    found = {}
    for key, value in document.items() if isinstance(document, dict) and depth else ():
        if value and _is_records(value):
            found[key] = value
        found |= {f"{key}.{inner}": records for inner, records in _lists(value, depth - 1).items()}
    return found


def read(source: Source, reading: Reading) -> Iterator[Table]:
    """Yield a table for each list of objects."""
    try:
        document = decode("".join(pieces(source, reading.encoding)))
    except RecursionError:
        raise too_deep(source.label) from None
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            message = f"{source.label}, line {error.lineno}, is not valid JSON: {error.msg}"
            raise InputError(message, hint="is the file complete?") from None
        yield from read_lines(source, reading)  # JSON lines often go by this extension.
        return
    except ValueError:
        raise InputError(f"{source.label} holds a number too long to read", hint="write it as a string") from None
    lists = {"": document} if _is_records(document) else _lists(document)
    if not lists:
        raise InputError(
            f"{source.label} holds no list of objects",
            hint="a table is one object a row; one line needs --loader jsonl",
        )
    for key, records in lists.items():
        yield from parts(source.name if len(lists) == 1 else f"{source.name}/{key}", records, source, reading)
