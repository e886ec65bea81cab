"""What ``match`` and ``group`` share: embed, cluster and label, as a function and as a command."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Unpack

import click

import dcli
from dcli import defaults
from dcli.cli import Command, Plugins, command, inputs_argument, k_option, links_option, output_option

if TYPE_CHECKING:
    from dcli import Assignments, Clusterer, Embedder, Items, Labeller, ReadOptions, RunOptions
    from dcli.links import Link

F = TypeVar("F", bound=Callable[..., Any])


def follow(
    items: Items,
    embedder: Embedder | str | None,
    algo: Clusterer | str | None,
    labeller: Labeller | str | None,
    k: int | None,
    links: Iterable[Link] | None,
    **run: Unpack[RunOptions],
) -> Assignments:
    """Run the three steps, with the unit's default for each plugin that is not given."""
    from dcli.clustering import reads
    from dcli.registry import configured

    clusterer = configured("clusterer", algo or defaults.CLUSTERERS[items.unit])
    labeller = configured("labeller", labeller or defaults.LABELLERS[items.unit])
    wants_vectors = reads(clusterer) & {"vectors", "k", "start"}
    assignments = dcli.cluster(
        dcli.embed(items, embedder, **run) if wants_vectors else items, clusterer, k=k, items=items, links=links, **run
    )
    return dcli.label(assignments, items, labeller, **run)


def recipe_command(name: str, unit: Literal["columns", "tables"], summary: str, example: str) -> Command:
    """Build the command that follows the recipe for one unit."""

    def choice(flag: str, parameter: str, default: str, text: str) -> Callable[[F], F]:
        return click.option(flag, parameter, default=default, show_default=True, metavar="NAME", help=text)

    @inputs_argument
    @choice("--with", "embedder", defaults.EMBEDDERS[unit], "Embedder, or several as a+b or a:2+b.")
    @choice("--algo", "algo", defaults.CLUSTERERS[unit], "Clusterer.")
    @choice("--labeller", "labeller", defaults.LABELLERS[unit], "What names the clusters.")
    @k_option
    @links_option
    @output_option
    def recipe(
        inputs: tuple[str, ...],
        embedder: str,
        algo: str,
        labeller: str,
        k: int | None,
        links: list[Link] | None,
        output: str | None,
        reading: ReadOptions,
        run: RunOptions,
        plugins: Plugins,
    ) -> None:
        from dcli.output import to_terminal

        chosen = plugins.embedder(embedder), plugins.make("clusterer", algo), plugins.make("labeller", labeller)
        reading["unit"] = unit
        assignments = follow(dcli.load(inputs, **reading), *chosen, k, links, **run)
        if to_terminal(output):
            from dcli_recipe.tree import show

            show(assignments, unit)
        else:
            dcli.write_assignments(assignments, output)

    recipe.__doc__ = summary
    kinds: dict[str, Any] = {"embedder": "embedder", "algo": "clusterer", "labeller": "labeller"}
    return command(name, example=example, reads=("unit",), runs=True, chooses=kinds)(recipe)
