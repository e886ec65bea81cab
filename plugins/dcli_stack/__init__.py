"""``dcli stack``: the rows of many tables as one table, under one schema."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Unpack

import click

import dcli
from dcli.cli import Plugins, command, inputs_argument, output_option
from dcli_schema.method import CHOOSES, Method, method_flags

if TYPE_CHECKING:
    from dcli import Inputs, ReadOptions, RunOptions, Table
    from dcli_schema import Schema

__all__ = ["stack"]


def stack(
    inputs: Inputs,
    schema: Schema | str | os.PathLike[str] | None = None,
    *,
    method: Method | None = None,
    reading: ReadOptions | None = None,
    **run: Unpack[RunOptions],
) -> Iterator[Table]:
    """Return the parts of one table with every row of the inputs, for `dcli.write_table`.

    Without a ``schema``, or the path of one, ``method`` finds it. ``reading`` holds the input flags.
    """
    from dcli_stack.plan import stack_parts

    return stack_parts(inputs, schema, method or Method(), reading or {}, **run)


@command(
    "stack",
    example="dcli stack suppliers/ | dcli dedupe - --source source",
    reads=("unit",),
    runs=True,
    chooses=CHOOSES,
)
@inputs_argument
@click.option(
    "--schema", type=click.Path(dir_okay=False), help="JSON from `dcli schema`, perhaps edited.  [default: found]"
)
@method_flags
@output_option
def stack_command(
    inputs: tuple[str, ...],
    schema: str | None,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
    **method: Any,
) -> None:
    """Write the rows of many tables as one table."""
    dcli.write_table(stack(inputs, schema, method=Method.of(plugins, **method), reading=reading, **run), output)


@dcli.hookimpl
def dcli_command() -> click.Command:
    return stack_command
