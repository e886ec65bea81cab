"""Birch (Zhang, Ramakrishnan and Livny, 1996), with Ward's merging down to K."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Birch:
    """A tree of small, tight subclusters, merged down to K."""

    needs: ClassVar = ("vectors", "k")

    radius: Annotated[float, Option("Largest radius of a subcluster; halved until there are K of them.", above=0)] = 0.5
    branching: Annotated[int, Option("Most subclusters in a node of the tree.", at_least=2)] = 50

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_birch.tree import fit

        return fit(data, context, self)


@hookimpl
def dcli_clusterer() -> type[Birch]:
    return Birch
