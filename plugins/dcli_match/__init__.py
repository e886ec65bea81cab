"""``dcli match``: columns into domains."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

import dcli
from dcli_recipe import follow, recipe_command

if TYPE_CHECKING:
    from dcli import Assignments, Clusterer, Embedder, Inputs, Items, Labeller, RunOptions
    from dcli.cli import Command
    from dcli.links import Link


def match(
    inputs: Inputs | Items,
    embedder: Embedder | str | None = None,
    algo: Clusterer | str | None = None,
    *,
    k: int | None = None,
    labeller: Labeller | str | None = None,
    links: Iterable[Link] | None = None,
    **run: Unpack[RunOptions],
) -> Assignments:
    """Find the columns that hold the same thing, in any number of tables.

    ``facts["label"]`` of the result names each item's cluster.
    """
    return follow(dcli.load(inputs, unit="columns"), embedder, algo, labeller, k, links, **run)


@dcli.hookimpl
def dcli_command() -> Command:
    return recipe_command(
        "match", "columns", "Find the columns that hold the same thing, in any number of tables.", "dcli match tables/"
    )
