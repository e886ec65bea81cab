"""``dcli group``: tables into types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

import dcli
from dcli_recipe import follow, recipe_command

if TYPE_CHECKING:
    from dcli import Assignments, Clusterer, Embedder, Inputs, Items, Labeller, RunOptions
    from dcli.cli import Command
    from dcli.links import Link


def group(
    inputs: Inputs | Items,
    embedder: Embedder | str | None = None,
    algo: Clusterer | str | None = None,
    *,
    k: int | None = None,
    labeller: Labeller | str | None = None,
    links: Iterable[Link] | None = None,
    **run: Unpack[RunOptions],
) -> Assignments:
    """Find the tables that are about the same kind of thing.

    ``facts["label"]`` of the result names each item's cluster.
    """
    return follow(dcli.load(inputs, unit="tables"), embedder, algo, labeller, k, links, **run)


@dcli.hookimpl
def dcli_command() -> Command:
    return recipe_command(
        "group", "tables", "Find the tables that are about the same kind of thing.", "dcli group tables/"
    )
