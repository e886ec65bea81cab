"""Output that is whole or absent, and tables written in the format that a file's name asks for."""

from __future__ import annotations

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from dcli import defaults, registry
from dcli.errors import UsageError
from dcli.tables import Table

Output: TypeAlias = "str | os.PathLike[str] | None"


def to_terminal(output: Output) -> bool:
    """Say whether output would go to a terminal."""
    return output in (None, "-") and sys.stdout.isatty()


@contextmanager
def open_output(output: Output, binary: bool = False) -> Iterator[BinaryIO]:
    """Yield stdout, or a file that replaces ``output`` only once it is complete."""
    if output is None or output == "-":
        if binary and to_terminal(output):
            raise UsageError("binary output is not written to a terminal", hint="pipe it on, or use -o FILE")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(output) and not os.path.isfile(output):  # A device or a pipe cannot be replaced.
        with open(output, "wb") as stream:
            yield stream
        return
    target = Path(output).resolve()
    draft = target.with_name(f".dcli-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(output)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_table(table: Table | Iterable[Table], output: Output = None) -> None:
    """Write a table, or its parts in turn. The extension picks the format, and stdout gets CSV."""
    extension = Path(output or "").suffix.lower()
    claimed = (cls for cls in registry.working("writer").values() if extension in cls.extensions)
    writer = (next(claimed, None) if extension else None) or registry.find("writer", defaults.WRITER)
    with open_output(output, getattr(writer, "binary", False)) as stream:
        writer().write([table] if isinstance(table, Table) else table, stream)
