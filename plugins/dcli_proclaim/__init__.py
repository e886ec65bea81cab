"""The labeller of PROCLAIM (Arman et al., 2020)."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Context, Ints, Items, Naming


@dataclass(frozen=True)
class Proclaim:
    """Name each cluster with up to three words from its headers and descriptions."""

    corpus: Annotated[
        Path | None, Option("Text of the domain; a phrase must stand in it. Implies --longest.", metavar="FILE")
    ] = None
    longest: Annotated[bool, Option("Prefer the longest phrase, as published, to the most typical one.")] = False
    merge: Annotated[bool, Option("Unite all clusters whose labels are equal, as published.")] = False
    synonyms: Annotated[
        Path | None, Option("Lines of comma-separated labels; clusters with those of one line unite.", metavar="FILE")
    ] = None
    min_members: Annotated[int, Option("Smaller clusters get an empty label.", at_least=1)] = 1

    def label(self, items: Items, clusters: Ints, context: Context) -> Naming:
        from dcli_proclaim.naming import name_clusters

        return name_clusters(self, items, clusters)


@hookimpl
def dcli_labeller() -> type[Proclaim]:
    return Proclaim
