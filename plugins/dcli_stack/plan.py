"""Settles the columns of the stacked table before any row is written."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Unpack

import dcli
from dcli import Columns, Context, Inputs, Reading, ReadOptions, RunOptions, Table
from dcli.sources import expand
from dcli_schema import Method, Schema
from dcli_schema import schema as find_schema
from dcli_schema.layout import lay_out
from dcli_schema.reading import check, read_schema
from dcli_stack.notes import joined_headers, mixed_conventions
from dcli_stack.rows import stacked
from dcli_stack.survey import survey

_NOTES = 20


def stack_parts(
    inputs: Inputs,
    schema: Schema | str | os.PathLike[str] | None,
    method: Method,
    options: ReadOptions,
    **run: Unpack[RunOptions],
) -> Iterator[Table]:
    context = Context(**run)
    if isinstance(schema, str | os.PathLike):
        schema = read_schema(schema)
    as_rows, as_columns = options.copy(), options.copy()
    as_rows["unit"], as_columns["unit"] = "rows", "columns"
    reading = Reading(**as_rows)
    found = survey(expand(inputs), reading, context)
    samples = [table.sample for _, tables in found for table in tables]

    every = dcli.load(samples, unit="columns", sample=0, descriptions=reading.descriptions)
    assert isinstance(every, Columns)
    guessed = schema is None
    if schema is None:
        schema = find_schema(dcli.load(samples, **as_columns), method, **run)
    check(schema, every.columns)
    layout = lay_out(schema, every.columns)
    notes = layout.notes + [note for field in layout.fields for note in mixed_conventions(field)]
    if guessed:
        notes += [note for field in layout.fields for note in joined_headers(field)]
    for note in notes[:_NOTES]:
        context.note(note)
    if len(notes) > _NOTES:
        context.note(f"and {len(notes) - _NOTES} more such notes; `dcli schema` lists every column and its unit")
    return stacked(found, layout, reading, context)
