"""Finds the files behind the inputs, and hands each to its loader."""

from __future__ import annotations

import io
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from dcli import defaults, registry
from dcli.errors import InputError, UsageError
from dcli.protocols import Loader
from dcli.reading import Reading
from dcli.tables import Table, concatenate, distinct_names

Input: TypeAlias = "str | os.PathLike[str] | Table"
Inputs: TypeAlias = "Input | Sequence[Input]"


@dataclass(frozen=True)
class Source:
    """One file, or the bytes that came down a pipe."""

    label: str
    """What messages call it."""
    name: str
    """What its table is called: the file's stem, made unique."""
    path: Path | None = None
    data: bytes = b""

    @classmethod
    def of(cls, location: str | os.PathLike[str]) -> Source:
        """Return the source at a path, or standard input for ``-``."""
        if location == "-":
            if sys.stdin.isatty():
                raise UsageError("there is no input", hint="name a file, or pipe data in")
            source = cls("standard input", "stdin", data=sys.stdin.buffer.read())
        else:
            path = Path(location)
            if not path.exists():
                raise InputError(f"{path} does not exist", hint="check the path")
            if path.is_file():
                return cls(str(path), path.stem, path)
            source = cls(str(path), path.stem, data=path.read_bytes())  # A pipe can be read only once.
        if not source.data:
            raise InputError(f"{source.label} is empty", hint="did the command before this one fail?")
        return source

    @property
    def extension(self) -> str:
        return os.path.splitext(self.label)[1].lower()

    def open(self) -> BinaryIO:
        """Return a new seekable stream of the source's bytes."""
        return self.path.open("rb") if self.path else io.BytesIO(self.data)

    def head(self, size: int = 64) -> bytes:
        with self.open() as stream:
            return stream.read(size)


def _folder(folder: Path) -> list[Source]:
    claimed = {extension for cls in registry.working("loader").values() for extension in cls.extensions}
    found = [
        Source.of(path)
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in claimed
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    ]
    if not found:
        raise InputError(f"{folder} holds no tables", hint=f"dcli reads {', '.join(sorted(claimed))}")
    return found


def expand(inputs: Inputs) -> list[Source | Table]:
    """List the sources behind files, folders and ``-``. Files with one stem are told apart by their folders."""
    found: list[Source | Table] = []
    for one in [inputs] if isinstance(inputs, str | os.PathLike | Table) else inputs:
        if isinstance(one, Table):
            found.append(one)
        else:
            found += _folder(Path(one)) if one != "-" and os.path.isdir(one) else [Source.of(one)]
    if not found:
        raise UsageError("there is no input", hint="name a file or a folder")
    stems = Counter(source.name for source in found)
    names = distinct_names(
        f"{s.path.absolute().parent.name}/{s.name}"
        if isinstance(s, Source) and s.path and stems[s.name] > 1
        else s.name
        for s in found
    )
    return [replace(source, name=name) for source, name in zip(found, names, strict=True)]


def _loader(source: Source, reading: Reading) -> Loader:
    cls: Any = registry.find("loader", reading.loader) if reading.loader else None
    if cls is None:
        loaders = registry.working("loader").values()
        cls = next((one for one in loaders if source.extension in one.extensions), None)
    if cls is None:
        head = source.head()
        cls = next((one for one in loaders if head.startswith(getattr(one, "magic", ()))), None)
    cls = cls or registry.find("loader", defaults.LOADER)
    loader: Loader = next((one for one in reading.loaders if type(one) is cls), None) or cls()
    return loader


def read_parts(source: Source | Table, reading: Reading) -> Iterator[Table]:
    """Stream a source's tables in parts, as its loader yields them."""
    if isinstance(source, Table):
        yield source
    elif not source.head(1):
        raise InputError(f"{source.label} is empty", hint="a table needs at least a header")
    else:
        yield from _loader(source, reading).load(source, reading)


def read_tables(sources: Sequence[Source | Table], reading: Reading) -> Iterator[Table]:
    """Yield each table of the sources whole, or its first ``reading.limit`` rows."""
    for source in sources:
        try:
            parts = groupby(read_parts(source, reading), key=lambda part: part.name)
            tables = [concatenate(name, group) for name, group in parts]
        except InputError as error:
            if not reading.skip_unreadable:
                raise
            print(f"skipped: {error}", file=sys.stderr)
            continue
        for table in tables:
            if reading.limit is not None and len(table) > reading.limit:
                table = Table(table.name, {name: cells[: reading.limit] for name, cells in table.columns.items()})
            yield table


def read_table(location: Input) -> Table:
    """Read one side table, such as a truth or links file."""
    name = location.name if isinstance(location, Table) else os.fspath(location)
    return concatenate(name, read_tables(expand(location), Reading()))
