"""Finds the files behind the inputs, and hands each to its loader."""

from __future__ import annotations

import io
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from dcli import compression, defaults, frames, partitions, registry
from dcli.errors import InputError, UsageError
from dcli.protocols import Loader
from dcli.reading import Reading
from dcli.tables import Table, concatenate, distinct_names

Input: TypeAlias = "str | os.PathLike[str] | Source | Table | frames.Frame"
Inputs: TypeAlias = "Input | Sequence[Input] | Mapping[str, Input]"


@dataclass(frozen=True)
class Source:
    """One file, or the bytes that came down a pipe. If it is compressed, its readers see what it holds."""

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
            if sys.stdin is None or sys.stdin.isatty():
                raise UsageError("there is no input", hint="name a file, or pipe data in")
            source = cls("standard input", "stdin", data=sys.stdin.buffer.read())
        else:
            path = Path(location)
            if not path.exists():
                raise InputError(f"{path} does not exist", hint="check the path")
            stem = compression.split(path.name)[0]
            if path.is_file():
                return cls(str(path), stem, path)
            source = cls(str(path), stem, data=path.read_bytes())  # A pipe can be read only once.
        if not source.data:
            raise InputError(f"{source.label} is empty", hint="did the command before this one fail?")
        return source

    @cached_property
    def extension(self) -> str:
        return compression.split(self.label)[1]

    def _stored(self) -> BinaryIO:
        return self.path.open("rb") if self.path else io.BytesIO(self.data)

    @cached_property
    def _stored_head(self) -> bytes:
        try:
            with self._stored() as stream:
                return stream.read(64)
        except OSError as error:
            raise InputError(f"{self.label} cannot be read: {error.strerror}") from None

    @cached_property
    def packing(self) -> str | None:
        """The extension of the source's compression, if it has any."""
        return next((kind for magic, kind in compression.MAGIC.items() if self._stored_head.startswith(magic)), None)

    @cached_property
    def size(self) -> int:
        """The bytes that the source holds."""
        if not self.packing:
            return self.path.stat().st_size if self.path else len(self.data)
        with self._stored() as stream:
            return compression.measure(stream, self.packing, self.label)

    def open(self) -> BinaryIO:
        """Return a new seekable stream of the source's bytes."""
        if not self.packing:
            return self._stored()
        return compression.reader(self.path or io.BytesIO(self.data), self.packing) if self.size else io.BytesIO()

    def head(self, size: int = 64) -> bytes:
        if size <= 64 and not self.packing:
            return self._stored_head[:size]
        with self.open() as stream:
            return stream.read(size)

    def local(self) -> Path | bytes:
        """Return the file's path if its bytes can be used where they are, or else the bytes."""
        if not self.packing:
            return self.path or self.data
        with self.open() as stream:
            return stream.read()


def is_readme(name: str) -> bool:
    """Say whether a file or a sheet is named as a note about the tables beside it."""
    return name.lower().startswith(("readme", "read me", "read_me"))


def _is_clutter(name: str) -> bool:
    """Say whether a name in a folder is hidden, a lock file, a README, or what a Spark job left unfinished."""
    return name.startswith((".", "~$", "__MACOSX", "Thumbs.db")) or name == "_temporary" or is_readme(name)


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = folder.resolve()
    if real not in above:  # A link may lead back up.
        with os.scandir(folder) as entries:
            found = sorted((entry.name, entry.is_dir()) for entry in entries if not _is_clutter(entry.name))
        if ("_delta_log", True) in found:
            raise InputError(f"{folder} is a Delta table, whose files also hold deleted rows", hint="export it first")
        for name, is_folder in found:
            yield from _walk(folder / name, (*above, real)) if is_folder else [folder / name]


def _folder(folder: Path) -> list[Source]:
    parts = ((path, *compression.split(path.name)) for path in _walk(folder))
    found = [
        Source(str(path), stem, path)
        for path, stem, extension, _ in parts
        if registry.claimant("loader", extension) and not path.is_fifo()
    ]
    if not found:
        claimed = {extension for cls in registry.working("loader").values() for extension in cls.extensions}
        raise InputError(f"{folder} holds no tables", hint=f"dcli reads {', '.join(sorted(claimed))}")
    return found


def _behind(one: Any) -> Sequence[Source | Table]:
    if isinstance(one, Table | Source):
        return [one]
    if frames.is_frame(one):
        return [frames.from_frame(one)]
    if not isinstance(one, str | os.PathLike):
        raise UsageError(f"a {type(one).__name__} is no input", hint="give paths, or pandas or polars frames")
    return _folder(Path(one)) if one != "-" and os.path.isdir(one) else [Source.of(one)]


def expand(inputs: Inputs) -> list[Source | Table]:
    """List the sources behind files, folders, ``-`` and frames. A mapping gives them names.

    Files with one stem are told apart by their folders.
    """
    if isinstance(inputs, Mapping):
        found = [replace(source, name=name) for name, one in inputs.items() for source in _behind(one)]
    else:
        listed = isinstance(inputs, Iterable) and not (isinstance(inputs, str) or frames.is_frame(inputs))
        found = [source for one in (inputs if listed else [inputs]) for source in _behind(one)]  # type: ignore[union-attr]
    if not found:
        raise UsageError("there is no input", hint="name a file or a folder")
    stems = Counter(source.name for source in found)
    names = distinct_names(
        f"{s.path.absolute().parent.name}/{s.name}"
        if isinstance(s, Source) and s.path and stems[s.name] > 1
        else s.name
        for s in found
    )
    return [one if one.name == name else replace(one, name=name) for one, name in zip(found, names, strict=True)]


def _loader(source: Source, reading: Reading) -> Loader:
    cls = registry.find("loader", reading.loader) if reading.loader else registry.claimant("loader", source.extension)
    if cls is None:
        loaders = registry.working("loader").values()
        head = source.head().removeprefix(b"\xef\xbb\xbf")
        cls = next((one for one in loaders if head.startswith(getattr(one, "magic", ()))), None)
    cls = cls or registry.find("loader", defaults.LOADER)
    loader: Loader = next((one for one in reading.loaders if type(one) is cls), None) or cls()
    return loader


def read_parts(source: Source | Table, reading: Reading) -> Iterator[Table]:
    """Stream a source's tables in parts, as its loader yields them. A later part may have more columns."""
    if isinstance(source, Table):
        yield source
    elif not source.head(1):
        raise InputError(f"{source.label} is empty", hint="a table needs at least a header")
    else:
        cells = partitions.folder_cells(source.label)
        for part in _loader(source, reading).load(source, reading):
            yield partitions.completed(part, cells)


@contextmanager
def skipping(reading: Reading) -> Iterator[None]:
    """Name an unreadable table and go on, if the user asked for that."""
    try:
        yield
    except InputError as error:
        if not reading.skip_unreadable:
            raise
        print(f"skipped: {error}", file=sys.stderr)


def read_tables(sources: Sequence[Source | Table], reading: Reading) -> Iterator[Table]:
    """Yield each table of the sources whole, or its first ``reading.limit`` rows."""
    for source in sources:
        tables = []
        with skipping(reading):
            parts = groupby(read_parts(source, reading), key=lambda part: part.name)
            tables = [concatenate(name, group) for name, group in parts]
        for table in tables:
            yield table if reading.limit is None or len(table) <= reading.limit else table.take(range(reading.limit))


def read_table(location: Input) -> Table:
    """Read one side table, such as a truth or links file."""
    name = os.fspath(location) if isinstance(location, str | os.PathLike) else getattr(location, "name", None)
    return concatenate(name if isinstance(name, str) else "the frame", read_tables(expand(location), Reading()))
