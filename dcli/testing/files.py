"""The checks for loaders and writers."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from dcli import Loader, Reading, Source, Table, Writer, registry
from dcli.tables import concatenate
from dcli.testing.samples import SMALL, answer_or_clear_error, require

_AWKWARD = ["01001", "+39011", "None", "NA", "1e5", "=1+1", "Muñoz", 'say "a, b"', "two\nlines", ""]


def _read(loader: Loader, source: Source) -> dict[str, Sequence[str]]:
    parts = list(loader.load(source, Reading()))
    for part in parts:
        require(len(set(map(len, part.columns.values()))) <= 1, "the columns of a table differ in length")
        texts = (text for header, cells in part.columns.items() for text in (header, *cells))
        require(all(isinstance(text, str) for text in texts), "a header or a cell is not a string")
    return concatenate(source.name, parts).columns


def reads_alike_twice_and_from_a_pipe(loader: Loader, sample: Path) -> None:
    first = _read(loader, Source.of(sample))
    require(any(first.values()), f"it found no rows in {sample}")
    require(first == _read(loader, Source.of(sample)), "two reads differ")
    piped = Source("standard input", "stdin", data=sample.read_bytes())
    require(first == _read(loader, piped), "the same bytes read differently from a pipe")


def reads_or_refuses_damaged_files(loader: Loader, sample: Path) -> None:
    data = sample.read_bytes()
    cases = {"one byte": data[:1], "half a file": data[: len(data) // 2], "noise": bytes(range(255, -1, -1))}
    for case, damaged in cases.items():
        with answer_or_clear_error(case):
            _read(loader, Source(sample.name, sample.stem, data=damaged))


def _written(writer: Writer, parts: Iterable[Table]) -> bytes:
    stream = io.BytesIO()
    writer.write(iter(parts), stream)
    require(not stream.closed, "it closed the stream")
    return stream.getvalue()


def writes_alike_twice_and_keeps_every_cell(writer: Writer) -> None:
    table = Table("cells", {"id": [f"i{number}" for number in range(len(_AWKWARD))], "1:00 Disp.": _AWKWARD})
    parts = [table.take(range(3)), table.take(range(3, len(table)))]
    data = _written(writer, parts)
    require(data == _written(writer, parts), "two writes differ")
    require(data != _written(writer, parts[:1]), "it writes only the first part")
    if loader := registry.claimant("loader", writer.extensions[0]):
        found = _read(loader(), Source(f"cells{writer.extensions[0]}", "cells", data=data))
        require(found == table.columns, f"the cells read back as {found}")


def writes_few_equal_and_blank_rows(writer: Writer) -> None:
    for case, pairs in SMALL.items():
        with answer_or_clear_error(case):
            _written(writer, [Table.from_rows("rows", ["name", "address"], pairs)])


LOADER = (reads_alike_twice_and_from_a_pipe, reads_or_refuses_damaged_files)
WRITER = (writes_alike_twice_and_keeps_every_cell, writes_few_equal_and_blank_rows)
