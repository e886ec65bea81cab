"""Sorts the columns of one attribute by unit, so that none are mixed that cannot be converted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import median

from dcli import Column
from dcli_units import Unit, converter, quantities
from dcli_values import is_blank, numbers

Units = Mapping[str, Unit | None]
_SAME_MAGNITUDE = 2


@dataclass
class Measure:
    """Columns that may share a column of the output."""

    unit: Unit | None
    columns: list[Column] = field(default_factory=list)
    rewrite: bool = False
    """Whether their cells must be rewritten, as bare numbers in ``unit``."""
    marked: bool = False
    """Whether all their numbers name a unit themselves."""
    assumed: list[Column] = field(default_factory=list)
    """Those that state no unit, and are taken to be in this one."""

    @property
    def needs_suffix(self) -> bool:
        """Whether the name should say the unit: it is certain, and the cells will not say it."""
        return self.unit is not None and not self.assumed and (self.rewrite or not self.marked)


def _magnitude(columns: Sequence[Column]) -> float | None:
    found = (quantity for column in columns for quantity in quantities(column.values).values())
    sizes = [abs(size) for quantity in found if (size := numbers.value(quantity.number))]
    return median(sizes) if sizes else None


def _fits(column: Column, unit: Unit, magnitude: float | None) -> bool:
    """Say whether a column that states no unit has only numbers that could be in this one."""
    if any(quantity.unit not in (None, unit) for quantity in quantities(column.values).values()):
        return False
    size = _magnitude([column])
    return bool(size and magnitude and max(size, magnitude) <= _SAME_MAGNITUDE * min(size, magnitude))


def _settle_spelling(measure: Measure, units: Units) -> None:
    """Have the cells rewritten unless all are in the measure's unit, and either all or none say so."""
    stated = [column for column in measure.columns if units[column.id]]
    if any(units[column.id] != measure.unit for column in stated):
        measure.rewrite = True
    elif measure.unit:
        read = quantities(chain.from_iterable(column.values for column in stated), measure.unit)
        marks = {q.unit for q in read.values()}
        marks = {mark for mark in marks if mark is None or converter(mark, measure.unit)}
        measure.marked = bool(marks) and None not in marks
        measure.rewrite = not (measure.assumed or marks <= {None} or marks == {measure.unit})


def by_unit(columns: Sequence[Column], units: Units, declared: Unit | None = None) -> list[Measure]:
    """Group columns under the ``declared`` unit if they convert to it, or else under the commonest that they do.

    A column with no unit joins the others only if these share one unit, and its numbers are of their size.
    """
    counts = Counter(unit for column in columns if (unit := units[column.id]))
    if not counts:
        return [Measure(None, list(columns))]
    measures: list[Measure] = []
    homes: dict[Unit | None, Measure] = {}
    for unit in sorted(counts, key=lambda unit: (-counts[unit], unit.symbol)):
        targets = [*(m.unit for m in measures if m.unit), *([declared] if declared else []), unit]
        target = next(target for target in targets if converter(unit, target))
        if not any(measure.unit == target for measure in measures):
            measures.append(Measure(target))
        homes[unit] = next(measure for measure in measures if measure.unit == target)

    unknown, first = Measure(None), measures[0]
    stated = [column for column in columns if units[column.id]]
    open_to_others = list(counts) == [first.unit] and len(stated) < len(columns)
    magnitude = _magnitude(stated) if open_to_others else None
    for column in columns:
        home = homes.get(units[column.id], unknown)
        if home is unknown and all(map(is_blank, column.values)):
            home = first
        elif home is unknown and first.unit and open_to_others and _fits(column, first.unit, magnitude):
            home = first
            first.assumed.append(column)
        home.columns.append(column)
    for measure in measures:
        _settle_spelling(measure, units)
    return [*measures, unknown] if unknown.columns else measures
