"""HDBSCAN (Campello, Moulavi and Sander, 2013), from scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Hdbscan:
    """The most stable dense regions, at any radius; ignores -k."""

    min_size: Annotated[int, Option("Fewest distinct items in a cluster.", at_least=2)] = 2
    min_samples: Annotated[
        int | None, Option("Items, itself included, that set an item's density. By default --min-size.", above=0)
    ] = None
    selection: Annotated[Literal["eom", "leaf"], Option("Keep the most stable clusters, or the smallest.")] = "eom"

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_hdbscan.hierarchy import fit

        return fit(data, context, self)


@hookimpl
def dcli_clusterer() -> type[Hdbscan]:
    return Hdbscan
