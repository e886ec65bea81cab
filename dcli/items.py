"""Items: the rows, columns or tables that are to be clustered."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

from dcli.packed import picked
from dcli.tables import Table

Unit = Literal["rows", "columns", "tables"]
Evidence = Literal["schema", "values", "both"]
Facts = dict[str, list[str | None]]


@dataclass(frozen=True, kw_only=True)
class Items(ABC):
    """A collection of items of one unit. Embedders and clusterers honour ``evidence``."""

    unit: ClassVar[Unit]
    evidence: Evidence = "both"

    @property
    @abstractmethod
    def ids(self) -> list[str]:
        """A unique string an item."""

    @abstractmethod
    def take(self, positions: Sequence[int]) -> Self:
        """Return the items at these positions."""

    @abstractmethod
    def contents(self) -> Iterator[str]:
        """Yield a string an item, which is equal for exact copies alone."""

    @abstractmethod
    def records(self) -> Iterator[dict[str, Any]]:
        """Yield the items as they stand in a JSONL stream."""

    def facts(self) -> Facts:
        """Return what may travel with a vector, by key. Never cell values."""
        return {}

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Rows(Items):
    """Rows, held by column. ``fields`` has only the columns that are compared.

    ``table`` is the input as it was read, with an ``id`` column added if it had none to use, and a
    ``source`` column if it came from several files.
    """

    unit: ClassVar[Unit] = "rows"
    row_ids: list[str]
    fields: dict[str, Sequence[str]]
    sources: list[str] | None = None
    table: Table | None = field(default=None, repr=False, compare=False)
    numbered: bool = field(default=False, compare=False)
    """Whether the input had no ids to use."""

    @property
    def ids(self) -> list[str]:
        return self.row_ids

    def take(self, positions: Sequence[int]) -> Self:
        fields = {name: picked(cells, positions) for name, cells in self.fields.items()}
        sources = None if self.sources is None else list(picked(self.sources, positions))
        return replace(self, row_ids=list(picked(self.ids, positions)), fields=fields, sources=sources, table=None)

    def cells(self) -> Iterator[tuple[str, ...]]:
        """Yield each row's compared cells."""
        return zip(*self.fields.values(), strict=True) if self.fields else (() for _ in self.ids)

    def contents(self) -> Iterator[str]:
        return map(repr, self.cells())

    def records(self) -> Iterator[dict[str, Any]]:
        sources: Sequence[str | None] = self.sources or [None] * len(self)
        for id_, source, cells in zip(self.ids, sources, self.cells(), strict=True):
            yield {"id": id_, "source": source, "fields": dict(zip(self.fields, cells, strict=True))}

    def facts(self) -> Facts:
        return {} if self.sources is None else {"source": list(self.sources)}


@dataclass(frozen=True)
class Column:
    """One column. The values of a table's columns are in step: blanks are kept."""

    id: str
    table: str | None
    name: str
    values: list[str]
    description: str | None = None
    unit: str | None = None

    def record(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None or key == "table"}

    def content(self) -> list[Any]:
        return [self.name, self.values, self.description, self.unit]


@dataclass(frozen=True)
class Columns(Items):
    """Columns, from any number of tables."""

    unit: ClassVar[Unit] = "columns"
    columns: list[Column]

    @property
    def ids(self) -> list[str]:
        return [column.id for column in self.columns]

    def __len__(self) -> int:
        return len(self.columns)

    def take(self, positions: Sequence[int]) -> Self:
        return replace(self, columns=[self.columns[i] for i in positions])

    def contents(self) -> Iterator[str]:
        return (json.dumps([column.table, *column.content()]) for column in self.columns)

    def records(self) -> Iterator[dict[str, Any]]:
        return (column.record() for column in self.columns)

    def facts(self) -> Facts:
        return {"table": [c.table for c in self.columns], "name": [c.name for c in self.columns]}


@dataclass(frozen=True)
class TableItem:
    """One table, as its columns."""

    id: str
    columns: list[Column]


@dataclass(frozen=True)
class Tables(Items):
    """Whole tables."""

    unit: ClassVar[Unit] = "tables"
    tables: list[TableItem]

    @property
    def ids(self) -> list[str]:
        return [table.id for table in self.tables]

    def take(self, positions: Sequence[int]) -> Self:
        return replace(self, tables=[self.tables[i] for i in positions])

    def contents(self) -> Iterator[str]:
        return (json.dumps([column.content() for column in table.columns]) for table in self.tables)

    def records(self) -> Iterator[dict[str, Any]]:
        return ({"id": t.id, "columns": [column.record() for column in t.columns]} for t in self.tables)
