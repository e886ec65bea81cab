"""DBSCAN (Ester et al., 1996), with its radius at the elbow of the neighbours' distances."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Dbscan:
    """Dense regions, within a radius found by the elbow rule; ignores -k."""

    radius: Annotated[float | None, Option("Farthest neighbour. By default, the elbow.", above=0)] = None
    min_size: Annotated[int, Option("Items within the radius, itself included, that make an item core.", above=0)] = 2
    elbow: Annotated[
        int | None,
        Option("Which neighbour's distances have the elbow, itself included. By default --min-size.", above=1),
    ] = None

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_dbscan.density import fit

        return fit(data, context, self)


@hookimpl
def dcli_clusterer() -> type[Dbscan]:
    return Dbscan
