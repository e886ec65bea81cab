"""Tables of text cells, as loaders yield them and writers take them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dcli import typed as types
from dcli.errors import InputError, suggest
from dcli.packed import joined, picked


@dataclass
class Table:
    """Named columns of equal length. A missing cell is the empty string.

    A column is a list or, in a large table, a read-only `dcli.packed.Packed`.
    ``typed`` holds, for the columns of a typed format, the original values beside their text: a list,
    an Arrow array or a series. `dcli.typed` works on all of these.
    """

    name: str
    columns: dict[str, Sequence[str]]
    typed: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_rows(cls, name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
        """Build a table from rows as long as the header. Repeated and blank headers get names of their own."""
        names = distinct_names(header)
        cells = map(list, zip(*rows, strict=True)) if rows else ([] for _ in names)
        return cls(name, dict(zip(names, cells, strict=True)))

    @classmethod
    def from_typed(cls, name: str, columns: Mapping[str, types.Typed]) -> Table:
        """Build a table from columns of values, which are kept beside their text."""
        return cls(name, {header: types.texts(column) for header, column in columns.items()}, dict(columns))

    def take(self, positions: Sequence[int]) -> Table:
        """Return the rows at these positions."""
        columns = {header: picked(cells, positions) for header, cells in self.columns.items()}
        return Table(self.name, columns, {header: types.take(v, positions) for header, v in self.typed.items()})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def named(self, name: str) -> str | None:
        """Return the header that ``name`` means, allowing for case and padding."""
        if name in self.columns:
            return name
        return next((header for header in self.columns if header_key(header) == header_key(name)), None)

    def require(self, name: str) -> str:
        """Like `named`, but refuse an unknown column."""
        header = self.named(name)
        if header is None:
            raise InputError(f"{self.name} has no column {name!r}", hint=suggest(name, self.columns, "columns"))
        return header

    def with_columns(self, first: Mapping[str, types.Typed], last: Mapping[str, types.Typed]) -> Table:
        """Add our columns, of text or numbers. They keep their names: a clashing ``x`` becomes ``x_1``."""
        ours = {**first, **last}
        taken = {header_key(name) for name in (*ours, *self.columns)}
        moved = {name: _unused(name.strip(), taken) for name in self.columns if header_key(name) in ours}
        numbers = {name: cells for name, cells in ours.items() if not isinstance(next(iter(cells), ""), str)}
        text = ours | {name: types.texts(cells) for name, cells in ours.items() if name in numbers or not len(cells)}
        kept = {moved.get(name, name): cells for name, cells in self.columns.items()}
        columns = {**{name: text[name] for name in first}, **kept, **{name: text[name] for name in last}}
        return Table(self.name, columns, {moved.get(name, name): v for name, v in self.typed.items()} | numbers)


def header_key(header: str) -> str:
    """Return what is left of a header without its case, padding and way of composing accents."""
    from unicodedata import normalize

    return normalize("NFC", " ".join(header.split()).casefold())


def _unused(name: str, taken: set[str]) -> str:
    number = 1
    while header_key(f"{name}_{number}") in taken:
        number += 1
    taken.add(header_key(f"{name}_{number}"))
    return f"{name}_{number}"


def distinct_names(names: Iterable[str]) -> list[str]:
    """Make names unique: the first of a kind stays as it is, and later ones get ``_1``, ``_2`` and so on."""
    names = list(names)
    taken, last = set(names), dict[str, int]()
    if len(taken) == len(names):
        return names
    result = []
    for name in names:
        new = name
        if name in last:
            while new in taken:
                last[name] += 1
                new = f"{name}_{last[name]}"
            taken.add(new)
        last.setdefault(name, 0)
        result.append(new)
    return result


def concatenate(name: str, parts: Iterable[Table]) -> Table:
    """Put tables one under another, aligning columns by name and never by position.

    A column keeps its types if it has them in every part where it has cells.
    """
    columns: dict[str, list[Sequence[str]]] = {}
    filled: dict[str, int] = {}
    pieces: dict[str, list[types.Typed | int]] = {}
    untyped: set[str] = set()
    length = 0
    for part in parts:
        spare = {header_key(header): header for header in columns if header not in part.columns}
        for header, cells in part.columns.items():
            target = spare.pop(header_key(header), header) if spare and header not in columns else header
            column = columns.setdefault(target, [])
            if gap := length - filled.get(target, 0):
                column.append([""] * gap)
                pieces.setdefault(target, []).append(gap)
            column.append(cells)
            filled[target] = length + len(cells)
            if header not in part.typed and target not in untyped and any(cells):
                untyped.add(target)
            pieces.setdefault(target, []).append(part.typed.get(header, len(cells)))
        length += len(part)
    for header, column in columns.items():
        if gap := length - filled[header]:
            column.append([""] * gap)
            pieces[header].append(gap)
    kept = (h for h, found in pieces.items() if h not in untyped and not all(isinstance(p, int) for p in found))
    cells_of = {header: joined(column) for header, column in columns.items()}
    return Table(name, cells_of, {header: types.join(pieces[header]) for header in kept})
