"""Output that is whole or absent, and tables written in the format that a file's name asks for."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from dcli import compression, defaults, frames, registry
from dcli.errors import UsageError
from dcli.tables import Table

Output: TypeAlias = "str | os.PathLike[str] | None"

_STDOUT = (None, "-", "/dev/stdout")


def to_terminal(output: Output) -> bool:
    """Say whether output would go to a terminal."""
    return output in _STDOUT and sys.stdout.isatty()


def check_output(output: Output, inputs: Iterable[object] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
    if output is None or output in _STDOUT:
        return
    if not Path(output).parent.is_dir():
        raise UsageError(f"the folder {Path(output).parent} does not exist", hint="make it, or change -o")
    paths = (one for one in inputs if isinstance(one, str | os.PathLike) and os.path.isfile(one))
    if os.path.isfile(output) and any(os.path.samefile(output, path) for path in paths):
        raise UsageError(f"{output} is an input, and the output would replace it", hint="give -o another name")


def _nameless(folder: Path) -> BinaryIO | None:
    """Open a file that has no name yet, so that not even a killed process leaves it behind. Linux has such files."""
    with suppress(AttributeError, OSError):
        return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return None


def _name(stream: BinaryIO, path: Path) -> None:
    try:
        # Any src_dir_fd selects linkat(), the form that follows this link.
        os.link(f"/proc/self/fd/{stream.fileno()}", path, src_dir_fd=stream.fileno())
    except OSError:
        stream.seek(0)
        with path.open("xb") as copy:
            shutil.copyfileobj(stream, copy)
            copy.flush()
            os.fsync(copy.fileno())


@contextmanager
def _replacing(output: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    target = Path(output).resolve()
    draft = target.with_name(f".dcli-{os.urandom(6).hex()}.part")
    try:
        nameless = _nameless(target.parent)
        with nameless or draft.open("xb") as stream:
            if target.exists():
                os.chmod(stream.fileno() if nameless else draft, target.stat().st_mode & 0o777)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if nameless:
                _name(stream, draft)
                os.chmod(draft, os.fstat(stream.fileno()).st_mode & 0o777)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(output)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def open_output(output: Output, binary: bool = False) -> Iterator[BinaryIO]:
    """Yield stdout, or a file that replaces ``output`` only once it is complete. ``.gz`` and ``.zst`` compress it."""
    if output is None or output in _STDOUT:
        if binary and to_terminal(output):
            raise UsageError("binary output is not written to a terminal", hint="pipe it on, or use -o FILE")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    special = os.path.exists(output) and not os.path.isfile(output)  # A device or a pipe cannot be replaced.
    with open(output, "wb") if special else _replacing(output) as stream:
        if packing := compression.split(os.fspath(output))[2]:
            with compression.writer(stream, packing) as packed:
                yield packed
        else:
            yield stream


def writer_for(output: Output) -> Any:
    """Return the writer that a file's extension asks for. Stdout, and an extension of no format, get CSV."""
    extension = compression.split(os.fspath(output or ""))[1]
    if extension:
        if found := registry.claimant("writer", extension):
            return found()
        if any(extension in cls.extensions for cls in registry.working("loader").values()):
            known = ", ".join(sorted(cls.extensions[0] for cls in registry.working("writer").values()))
            raise UsageError(f"dcli reads {extension} files, but does not write them", hint=f"it writes {known}")
    return registry.find("writer", defaults.WRITER)()


def names_a_table(output: Output) -> bool:
    """Say whether a file's extension asks for a table, where JSON or text would be no answer."""
    extension = compression.split(os.fspath(output or ""))[1]
    return extension not in ("", ".json", ".jsonl", ".ndjson") and registry.claimant("writer", extension) is not None


def write_table(table: Table | frames.Frame | Iterable[Table], output: Output = None) -> None:
    """Write a table, a frame, or a table's parts in turn. The extension picks the format, and stdout gets CSV."""
    writer = writer_for(output)
    parts = [frames.from_frame(table)] if frames.is_frame(table) else [table] if isinstance(table, Table) else table
    with open_output(output, getattr(writer, "binary", False)) as stream:
        writer.write(parts, stream)
