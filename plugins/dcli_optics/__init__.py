"""OPTICS (Ankerst et al., 1999), run as PROCLAIM (Arman et al., 2020) runs it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Optics:
    """Find dense groups within each type of item, then again among the outliers; takes no K."""

    uses: ClassVar[tuple[str, ...]] = ("types",)
    min_points: Annotated[int, Option("Items that make a dense group.", at_least=2)] = 3
    xi: Annotated[float, Option("Least relative drop in reachability that bounds a cluster.", above=0, below=1)] = 0.05
    passes: Annotated[int, Option("Runs of OPTICS, each on the outliers of the last.", at_least=1)] = 2

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_optics.passes import cluster

        return cluster(self, data, context)


@hookimpl
def dcli_clusterer() -> type[Optics]:
    return Optics
