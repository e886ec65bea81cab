"""``dcli schema``: one named global schema for many tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

import click

import dcli
from dcli.cli import Plugins, command, inputs_argument, output_option
from dcli_schema.method import CHOOSES, Method, method_flags
from dcli_schema.model import Attribute, Schema

if TYPE_CHECKING:
    from dcli import Inputs, Items, ReadOptions, RunOptions
    from dcli.output import Output

__all__ = ["Attribute", "Method", "Schema", "schema", "write_schema"]

Format = Literal["json", "table", "sql", "jsonschema", "assignments"]


def schema(inputs: Inputs | Items, method: Method | None = None, **run: Unpack[RunOptions]) -> Schema:
    """Match the columns of any number of tables, and name and describe each group as an attribute."""
    from dcli_schema.inference import infer

    items = dcli.load(inputs, unit="columns")
    assert isinstance(items, dcli.Columns)
    return infer(items, method or Method(), **run)


def write_schema(found: Schema, output: Output = None, format: Format | None = None) -> None:
    """Write a schema, by default as a table to a terminal, as SQL to a ``.sql`` file and as JSON elsewhere."""
    from dcli.output import open_output, to_terminal
    from dcli_schema import formats

    format = format or ("table" if to_terminal(output) else "sql" if str(output).lower().endswith(".sql") else "json")
    if format == "assignments":
        if found.assignments is None:
            raise dcli.InputError("the schema has no columns to assign")
        dcli.write_assignments(found.assignments, output)
        return
    writers = {"json": formats.as_json, "sql": formats.as_sql, "jsonschema": formats.as_json_schema}
    text = formats.as_table(found, to_terminal(output)) if format == "table" else writers[format](found)
    with open_output(output) as stream:
        stream.write(text.encode(errors="backslashreplace"))


@command("schema", example="dcli schema tables/ -o schema.json", reads=("unit",), runs=True, chooses=CHOOSES)
@inputs_argument
@method_flags
@click.option(
    "--format",
    type=click.Choice(get_args(Format)),
    help="sql and jsonschema define the table that stack writes.  [default: table on a terminal, else json]",
)
@output_option
def schema_command(
    inputs: tuple[str, ...],
    format: Format | None,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
    **method: Any,
) -> None:
    """Find one named schema for many tables."""
    reading["unit"] = "columns"
    write_schema(schema(dcli.load(inputs, **reading), Method.of(plugins, **method), **run), output, format)


@dcli.hookimpl
def dcli_command() -> click.Command:
    return schema_command
