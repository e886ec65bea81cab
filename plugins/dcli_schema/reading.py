"""Reads a schema file, which a person may have edited."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from dcli import Column, InputError, Source
from dcli.errors import suggest
from dcli.tables import header_key
from dcli_schema.model import Attribute, Schema
from dcli_units import converter, parse_unit, split_header

_SHAPE = 'write {"attributes": [{"name": "price", "columns": ["table.column", ...]}, ...]}, as `dcli schema` does'


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and not any("\ud800" <= char <= "\udfff" for char in value)


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)


def _attribute(entry: Any, where: str) -> Attribute:
    if not isinstance(entry, dict):
        raise InputError(f"{where} is not an object", hint=_SHAPE)
    known = [one.name for one in fields(Attribute)]
    for key in entry:
        # Keys of the user's own are welcome, but a misspelt "unit" must not pass for one.
        if key not in known and (hint := suggest(key, ("name", "unit", "units", "columns"), "")).endswith("?"):
            raise InputError(f"{where} has the unknown key {key!r}", hint=hint)
    if not _is_text(entry.get("name")):
        raise InputError(f"{where} has no name", hint=_SHAPE)
    where = f"{where} ({entry['name']!r})"
    if not _is_list_of_text(entry.get("columns")):
        raise InputError(f'{where} needs "columns", a list of column ids', hint=_SHAPE)
    unit, units = entry.get("unit"), entry.get("units", {})
    if not (unit is None or _is_text(unit)):
        raise InputError(f'{where} has a "unit" that is not text', hint='write "unit": "kg", or null for none')
    if not (isinstance(units, dict) and all(one is None or _is_text(one) for one in units.values())):
        raise InputError(f'{where} has "units" that do not map ids to text', hint='write "units": {"a.weight": "kg"}')
    named = split_header(entry["name"])[1]
    if unit and named and (convert := converter(named, parse_unit(unit))) and abs(convert(1) - 1) > 1e-9:
        raise InputError(f"{where} is named for {named.symbol}, but its unit is {unit}", hint="change both, or neither")
    return Attribute(entry["name"], unit=unit, columns=entry["columns"], units=units)


def read_schema(location: str | os.PathLike[str]) -> Schema:
    """Read what ``dcli schema`` wrote. Of an attribute, only ``name`` and ``columns`` are required."""
    source = Source.of(location)
    try:
        with source.open() as stream:
            document = json.load(stream)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source.label} is not valid JSON: {error}", hint=_SHAPE) from None
    if not (isinstance(document, dict) and isinstance(document.get("attributes"), list)):
        raise InputError(f'{source.label} has no list of "attributes"', hint=_SHAPE)
    if not _is_list_of_text(tables := document.get("tables", [])):
        raise InputError(f'{source.label} has "tables" that are not a list of names', hint="remove the key")
    entries = enumerate(document["attributes"], 1)
    return Schema([_attribute(entry, f"attribute {number} of {source.label}") for number, entry in entries], tables)


def check(schema: Schema, columns: Collection[Column]) -> None:
    """Refuse a schema that repeats itself, or names a column that the input lacks.

    The input may leave out whole tables of those that the schema was drawn from.
    """
    ids = dict.fromkeys(column.id for column in columns)
    absent = set(schema.tables) - {column.table for column in columns}
    names: set[str] = set()
    owners: dict[str, str] = {}
    for attribute in schema.attributes:
        if header_key(attribute.name) in names:
            raise InputError(
                f"the schema has two attributes named {attribute.name!r}", hint="rename one, or join their columns"
            )
        names.add(header_key(attribute.name))
        for id_ in attribute.columns:
            if id_ in owners:
                raise InputError(
                    f"the schema puts the column {id_!r} in {owners[id_]!r} and again in {attribute.name!r}",
                    hint="list each column once",
                )
            owners[id_] = attribute.name
        for id_ in (*attribute.columns, *attribute.units):
            if id_ not in ids and absent.isdisjoint(id_[:i] for i, char in enumerate(id_) if char == "."):
                raise InputError(
                    f"the schema's attribute {attribute.name!r} names the column {id_!r}, which the input lacks",
                    hint=suggest(id_, ids, "columns"),
                )
    if owners and owners.keys().isdisjoint(ids):
        raise InputError("the schema names none of the input's columns", hint="make one for it with `dcli schema`")
