"""``dcli compare``: every embedder against every clusterer, in one table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

import dcli
from dcli import DcliError, defaults, hookimpl
from dcli.cli import Plugins, command, inputs_argument, k_option, output_option
from dcli_compare.grid import Cell, compare

if TYPE_CHECKING:
    from dcli import ReadOptions, RunOptions
    from dcli.registry import Kind

__all__ = ["Cell", "compare"]


def _defaults(given: Mapping[str, Any]) -> list[tuple[Kind, str]]:
    unit = given["reading__unit"] or "rows"
    choices: dict[Kind, dict[str, str]] = {"embedder": defaults.EMBEDDERS, "clusterer": defaults.CLUSTERERS}
    return [(kind, names[unit]) for kind, names in choices.items() if unit in names and not given[f"{kind}s"]]


@command(
    "compare",
    example="dcli compare rows.csv --with sbert,ngram --algo kmeans,edesc --truth truth.csv --seeds 3",
    reads=True,
    runs=True,
    chooses={"embedders": "embedder", "clusterers": "clusterer"},
    implied=_defaults,
)
@inputs_argument
@click.option("--with", "embedders", metavar="A,B", help="Embedders; each may be joined, as a+b.  [default: by unit]")
@click.option("--algo", "clusterers", metavar="X,Y", help="Clusterers.  [default: by unit]")
@click.option("--truth", type=click.Path(dir_okay=False), help="Table of id,label to score against.")
@click.option("--seeds", type=int, default=1, show_default=True, metavar="N", help="Runs of each cell, from --seed on.")
@k_option
@click.option("--format", type=click.Choice(["table", "csv", "json"]), help="[default: by the name of -o, else table]")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@output_option
def compare_command(
    inputs: tuple[str, ...],
    embedders: str | None,
    clusterers: str | None,
    truth: str | None,
    seeds: int,
    k: int | None,
    format: str | None,
    as_json: bool,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Try each embedder with each clusterer, and tabulate quality and time."""
    from dcli_compare.display import write_cells

    items = dcli.load(inputs, **reading)
    cells = compare(
        items,
        {spec: plugins.embedder(spec) for spec in (embedders or defaults.EMBEDDERS[items.unit]).split(",")},
        {name: plugins.make("clusterer", name) for name in (clusterers or defaults.CLUSTERERS[items.unit]).split(",")},
        truth=truth,
        seeds=seeds,
        k=k,
        **run,
    )
    write_cells(cells, output, "json" if as_json else format)
    if all(cell.error for cell in cells):
        raise DcliError(f"every cell failed: {cells[0].error}", hint="run `dcli embed` and `dcli cluster` to see more")


@hookimpl
def dcli_command() -> click.Command:
    return compare_command
