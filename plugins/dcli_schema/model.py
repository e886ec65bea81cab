"""A global schema: named attributes, each drawing on columns of the input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dcli import Assignments, Column


@dataclass(frozen=True)
class Attribute:
    """One attribute. ``stack`` reads its name, unit, columns and units; the rest is for people."""

    name: str
    type: str | None = None
    """``numerical``, ``date`` or ``categorical``."""
    unit: str | None = None
    """The unit that its columns are converted to. None if they have none, or no common one."""
    columns: Sequence[str] = ()
    """The ids of its source columns."""
    units: Mapping[str, str | None] = field(default_factory=dict)
    """The unit of each column that has one, by id."""
    coverage: float | None = None
    """The share of the rows read that have a value for it."""
    marks: Sequence[str] = ()
    """``rare`` (under ten values) and ``constant`` (one distinct value), where they hold."""
    examples: Sequence[str] = ()


@dataclass(frozen=True)
class Schema:
    """The attributes of a collection of tables. One read from a file has no ``columns`` or ``assignments``."""

    attributes: Sequence[Attribute]
    tables: Sequence[str] = ()
    """The tables that it was drawn from."""
    columns: Sequence[Column] = field(default=(), repr=False, compare=False)
    assignments: Assignments | None = field(default=None, repr=False, compare=False)
    """Each column's cluster and label, for `dcli.evaluate`."""
