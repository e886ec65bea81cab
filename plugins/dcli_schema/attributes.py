"""Describes named clusters of columns as attributes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from dcli import Column, Context
from dcli.tables import header_key
from dcli_proclaim.phrases import commonest
from dcli_profile import Profile
from dcli_profile.cells import Cells
from dcli_schema.layout import Names, with_unit, without_unit
from dcli_schema.measures import Measure, by_unit
from dcli_schema.model import Attribute
from dcli_schema.pooling import spread
from dcli_units import unit_of
from dcli_values import is_blank

_EXAMPLES = 3
_LONGEST_EXAMPLE = 80


def _filled_rows(members: Sequence[Column]) -> int:
    """Count the rows in which any of the members has a value."""
    tables: dict[str, list[list[str]]] = {}
    for column in members:
        tables.setdefault(column.table or column.id, []).append(column.values)
    return sum(not all(map(is_blank, row)) for some in tables.values() for row in zip(*some, strict=False))


def _choices(label: str, members: Sequence[Column], measures: Sequence[Measure]) -> list[str]:
    """List names for an attribute, the best first. A header that all share is kept, unless described."""
    headers = commonest(Counter(column.name for column in members))
    shared = len(set(map(header_key, headers))) == 1 and not any(column.description for column in members)
    names = [*headers[:shared], "_".join(label.split()), *headers[:3]]
    stated = [measure for measure in measures if measure.unit]
    if len(stated) == 1 and stated[0].needs_suffix:
        return [with_unit(name, stated[0]) for name in names if name.strip()]
    return [without_unit(name) for name in names] if stated else names


def describe(clusters: Sequence[tuple[str, Sequence[Column]]], context: Context) -> list[Attribute]:
    """Make an attribute of each label and its columns, in the same order."""
    lengths = {c.table or c.id: len(c.values) for _, members in clusters for c in members}
    rows = max(sum(lengths.values()), 1)
    attributes, choices = [], []
    for label, members in context.progress(clusters, "Describing"):
        units = {column.id: unit_of(column) for column in members}
        measures = by_unit(members, units)
        stated = [measure.unit for measure in measures if measure.unit]
        cells = Cells(chain.from_iterable(column.values for column in members))
        shares_tables = len({column.table or column.id for column in members}) < len(members)
        marks = {"rare": cells.total < Profile.min_values, "constant": len(cells.counts) == 1 and cells.total > 1}
        choices.append(_choices(label, members, measures))
        attributes.append(
            Attribute(
                "",
                Cells(spread(cells.counts.elements())).kind,
                stated[0].symbol if len(stated) == 1 else None,
                [column.id for column in members],
                {id_: unit.symbol for id_, unit in units.items() if unit},
                float(f"{(_filled_rows(members) if shares_tables else cells.total) / rows:.4g}"),
                [mark for mark, holds in marks.items() if holds],
                [cell[:_LONGEST_EXAMPLE] for cell in cells.frequent(_EXAMPLES)],
            )
        )
    names = Names()
    for i in sorted(range(len(attributes)), key=lambda i: -len(attributes[i].columns)):
        attributes[i] = replace(attributes[i], name=names.claim(*choices[i]))
    return attributes
