"""From attributes to the columns of the stacked table. One attribute may need several; no column is left out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from dcli import Column, InputError
from dcli.tables import header_key
from dcli_schema.marks import marks_shown
from dcli_schema.measures import Measure, Units, by_unit
from dcli_schema.model import Attribute, Schema
from dcli_units import Unit, parse_unit, split_header, unit_of

OURS = ("id", "source")
Group = TypeVar("Group", bound=Sequence[Column])


@dataclass(frozen=True)
class Field:
    """A column of the stacked table. It draws on at most one column of any table."""

    name: str
    unit: Unit | None
    rewrite: bool
    columns: Sequence[Column]


@dataclass(frozen=True)
class Layout:
    fields: list[Field]
    units: Units
    """The unit of each input column, by id."""
    marks: dict[str, list[str]]
    """What `marks_shown` says of each column that is rewritten."""
    notes: list[str]
    """What was converted, assumed or kept apart."""


class Names:
    """Hands out names that differ by more than case, from each other and from ``id`` and ``source``."""

    def __init__(self) -> None:
        self.taken, self.last = set(OURS), Counter[str]()

    def claim(self, *choices: str) -> str:
        """Take the first choice that is free, or else number the first."""
        choices = tuple(choice for choice in choices if choice.strip()) or ("unnamed",)
        name = next((choice for choice in choices if header_key(choice) not in self.taken), choices[0])
        while header_key(name) in self.taken:
            self.last[choices[0]] += 1
            name = f"{choices[0].strip()}_{self.last[choices[0]]}"
        self.taken.add(header_key(name))
        return name


def with_unit(name: str, measure: Measure) -> str:
    """End a name with the measure's unit, if it should say it and does not."""
    if not (measure.unit and measure.needs_suffix) or split_header(name)[1] == measure.unit:
        return name
    bare = without_unit(name)
    return bare if bare.endswith(f"_{measure.unit.suffix}") else f"{bare}_{measure.unit.suffix}".lstrip("_")


def without_unit(name: str) -> str:
    bare, unit = split_header(name)
    return name if unit is None else "_".join(bare.split())


def by_header(columns: Iterable[Column]) -> list[list[Column]]:
    """Group columns by header, but never two of one table."""
    groups, seen = defaultdict[tuple[str, int], list[Column]](list), Counter[tuple[str, str]]()
    for column in columns:
        key = header_key(column.name)
        groups[key, seen[column.table or column.id, key]].append(column)
        seen[column.table or column.id, key] += 1
    return list(groups.values())


def apart_by_table(groups: Iterable[Group]) -> list[list[Group]]:
    """Deal whole groups of columns, the largest first, into as few sets as have no table twice."""
    sets: list[tuple[list[Group], set[str]]] = []
    for group in sorted(groups, key=len, reverse=True):
        tables = {column.table or column.id for column in group}
        home = next((one for one in sets if one[1].isdisjoint(tables)), None)
        if home is None:
            sets.append(home := ([], set()))
        home[0].append(group)
        home[1].update(tables)
    return [members for members, _ in sets]


def _listed(columns: Collection[Column]) -> str:
    ids = [column.id for column in columns]
    return ", ".join(ids[:3]) + (f" and {len(ids) - 3} more" if len(ids) > 3 else "")


def _fields(attribute: Attribute, columns: Sequence[Column], units: Units, notes: list[str]) -> list[Field]:
    declared = parse_unit(attribute.unit) if attribute.unit else split_header(attribute.name)[1]
    measures = by_unit(columns, units, declared)
    stated = [measure.unit for measure in measures if measure.unit]
    if attribute.unit and stated and declared not in stated:
        raise InputError(
            f"the attribute {attribute.name!r} is to be in {attribute.unit}, "
            f"which {', '.join(unit.symbol for unit in stated)} cannot be converted to",
            hint='change its "unit", or correct its columns\' "units"',
        )
    fields = []
    for measure in measures:
        own = len(measures) == 1 or (declared is not None and measure.unit == declared)
        if own and measure.unit and declared not in (None, measure.unit):
            own = False  # The name says another unit.
        name = attribute.name if own else with_unit(without_unit(attribute.name), replace(measure, marked=False))
        for number, groups in enumerate(apart_by_table(by_header(measure.columns))):
            members = [column for group in groups for column in group]
            spill = with_unit(members[0].name, measure)
            fields.append(Field(spill if number else name, measure.unit, measure.rewrite, members))
        if measure.unit and (converted := [c for c in measure.columns if units[c.id] not in (None, measure.unit)]):
            notes.append(f"{name}: converted {_listed(converted)} to {measure.unit.symbol}")
        elif measure.unit and measure.rewrite:
            notes.append(f"{name}: written as bare numbers in {measure.unit.symbol}")
        if measure.unit and measure.assumed:
            notes.append(f"{name}: no unit is stated for {_listed(measure.assumed)}; taken to be {measure.unit.symbol}")
    if len(measures) > 1:
        kinds = ", ".join(measure.unit.symbol if measure.unit else "no stated unit" for measure in measures)
        notes.append(f"{attribute.name}: kept apart by unit ({kinds})")
    return fields


def lay_out(schema: Schema, columns: Sequence[Column]) -> Layout:
    """Give every column a place. Those that the schema leaves out come last, joined only by equal headers."""
    given = {id_: unit for attribute in schema.attributes for id_, unit in attribute.units.items()}
    units = {
        c.id: unit_of(c) if c.id not in given else parse_unit(text) if (text := given[c.id]) else None for c in columns
    }
    left = {column.id: column for column in columns}
    drawn = [(one, [left.pop(id_) for id_ in one.columns if id_ in left]) for one in schema.attributes]
    drawn += [(Attribute(group[0].name), group) for group in by_header(left.values())]

    notes: list[str] = []
    parts = [
        (attribute, _fields(attribute, members, units, notes) if members else [Field(attribute.name, None, False, ())])
        for attribute, members in drawn
    ]
    # The schema's own names are served first, so that no derived name displaces one.
    names, fields = Names(), [one for _, some in parts for one in some]
    derived = [one.name != attribute.name for attribute, some in parts for one in some]
    for i in sorted(range(len(fields)), key=derived.__getitem__):
        fields[i] = replace(fields[i], name=names.claim(fields[i].name))
    rewritten = (column for one in fields if one.rewrite for column in one.columns)
    return Layout(fields, units, marks_shown(rewritten, columns, units), notes)
