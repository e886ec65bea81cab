"""Tables of text cells, as loaders yield them and writers take them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dcli.errors import InputError, suggest


@dataclass
class Table:
    """Named columns of equal length. A missing cell is the empty string.

    ``typed`` holds, for the columns of a typed format, the original values beside their text.
    """

    name: str
    columns: dict[str, list[str]]
    typed: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_rows(cls, name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
        """Build a table from rows as long as the header. Repeated and blank headers get names of their own."""
        names = distinct_names(header)
        cells = map(list, zip(*rows, strict=True)) if rows else ([] for _ in names)
        return cls(name, dict(zip(names, cells, strict=True)))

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

    def with_columns(self, first: Mapping[str, Sequence[Any]], last: Mapping[str, Sequence[Any]]) -> Table:
        """Add our columns, of text or numbers. They keep their names: a clashing ``x`` becomes ``x_1``."""
        ours = {**first, **last}
        taken = {header_key(name) for name in (*ours, *self.columns)}
        moved = {name: _unused(name.strip(), taken) for name in self.columns if header_key(name) in ours}
        numbers = {name: cells for name, cells in ours.items() if len(cells) and not isinstance(cells[0], str)}
        text = {name: list(map(str, cells)) for name, cells in ours.items()}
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
    """Put tables one under another, aligning columns by name and never by position."""
    whole, length = Table(name, {}), 0
    for part in parts:
        spare = {header_key(header): header for header in whole.columns if header not in part.columns}
        for header, cells in part.columns.items():
            target = header if header in whole.columns else spare.pop(header_key(header), header)
            whole.columns.setdefault(target, [""] * length).extend(cells)
        length += len(part)
        for cells in whole.columns.values():
            cells.extend([""] * (length - len(cells)))
    return whole
