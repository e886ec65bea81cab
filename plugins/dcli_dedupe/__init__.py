"""Deduplicates rows: ``dcli dedupe``, and the functions behind it.

frame = dedupe(frame)
table = dedupe(dcli.load("customers.csv", id="customer"), known="yesterday.csv")
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import dcli
from dcli import hookimpl
from dcli.cli import Plugins, command, inputs_argument, k_option, links_option, output_option
from dcli.cli.steps import scheduler_option
from dcli_dedupe.recipe import ALGO, assign, dedupe, deduplicate

if TYPE_CHECKING:
    from collections.abc import Callable

    from dcli import ReadOptions, RunOptions
    from dcli.links import Link

__all__ = ["assign", "dedupe", "recipe_options"]


def recipe_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags that decide the clusters, which commands that redo the scoring share."""
    for option in (
        links_option,
        k_option,
        click.option("--algo", default=ALGO, show_default=True, metavar="NAME", help="Clusterer."),
        click.option("--with", "embedder", metavar="NAME", help="Embedder whose vectors are further evidence."),
    ):
        function = option(function)
    return function


@command(
    "dedupe",
    example="dcli dedupe customers.csv -o clustered.csv\ndcli dedupe today.csv --known clustered.csv",
    reads=("unit", "sample", "descriptions"),
    runs=True,
    chooses={"embedder": "embedder", "algo": "clusterer"},
)
@inputs_argument
@recipe_options
@click.option("--known", type=click.Path(dir_okay=False), help="Earlier output to place the rows into; its ids stay.")
@click.option("--assignments", is_flag=True, help="Write assignments as JSON lines, not the rows.")
@scheduler_option
@output_option
def dedupe_command(
    inputs: tuple[str, ...],
    embedder: str | None,
    algo: str,
    k: int | None,
    links: list[Link] | None,
    known: str | None,
    assignments: bool,
    scheduler: str | None,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Find the rows that describe one entity, and add cluster and score columns."""
    from dcli.output import writer_for

    if not assignments:
        writer_for(output)  # Refuse a format that cannot be written before the work, not after.
    with_, clusterer = embedder and plugins.embedder(embedder), plugins.make("clusterer", algo)
    with dcli.loaded(inputs, scheduler, **reading) as rows:
        result = deduplicate(rows, with_ or None, clusterer, k, links, known, reading, run)
        if assignments:
            dcli.write_assignments(result.assignments, output)
        else:
            dcli.write_table(result.parts(), output)
    dcli.Context(**run).note(result.summary())


@hookimpl
def dcli_command() -> click.Command:
    return dedupe_command
