"""``dcli merge``: one best record for each cluster of rows."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import click

import dcli
from dcli import UsageError, hookimpl
from dcli.cli import command, inputs_argument, output_option

if TYPE_CHECKING:
    from dcli import Inputs, ReadOptions, RunOptions

__all__ = ["merge"]


def merge(
    inputs: Inputs,
    rules: Mapping[str, str] | None = None,
    *,
    default: str = "commonest",
    reading: ReadOptions | None = None,
    **run: Unpack[RunOptions],
) -> Any:
    """Turn the output of ``dedupe`` into one record a cluster, with the ids of its members.

    ``rules`` maps a column to ``commonest``, ``longest``, ``newest:COLUMN`` or ``source:FIRST,SECOND``, and the
    other columns follow ``default``. ``reading`` holds the input flags. The result is a `Table`, or a frame
    if the input was one.
    """
    from dcli.frames import like
    from dcli_clustered import read_clustered
    from dcli_merge.records import best_records

    context = dcli.Context(**run)
    return like(inputs, best_records(read_clustered(inputs, context, **reading or {}), rules or {}, default, context))


@command(
    "merge",
    example="dcli dedupe customers.csv | dcli merge --rule name=longest --rule address=newest:updated",
    reads=("unit", "evidence", "sample", "descriptions"),
    runs=True,
)
@inputs_argument
@click.option(
    "--rule",
    "specs",
    multiple=True,
    metavar="[COL=]RULE",
    help="How a column's value is chosen: commonest, longest, newest:COL or source:A,B. "
    "Repeat it for more columns; without COL=, it is for all the rest.  [default: commonest]",
)
@output_option
def merge_command(
    inputs: tuple[str, ...], specs: tuple[str, ...], output: str | None, reading: ReadOptions, run: RunOptions
) -> None:
    """Make one best record of each cluster that dedupe found."""
    rules: dict[str | None, str] = {}
    for spec in specs:
        match = re.fullmatch(r"(?:(.*?)=)??((?:newest|source):.*|[^=]*)", spec, re.DOTALL)  # A header may hold "=".
        assert match
        column, rule = match.groups()
        if rules.setdefault(column, rule) != rule:
            raise UsageError(f"there are two rules for {'the rest' if column is None else repr(column)}", "keep one")
    named = {column: rule for column, rule in rules.items() if column is not None}
    dcli.write_table(merge(inputs, named, default=rules.get(None, "commonest"), reading=reading, **run), output)


@hookimpl
def dcli_command() -> click.Command:
    return merge_command
