"""Average linkage over nearest neighbours, with a cut found in the data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from dcli import Clustering, Context, Dataset, Option, hookimpl


@dataclass(frozen=True)
class Linkage:
    """Average linkage by cosine; finds its own cut, or takes -k or a threshold."""

    uses: ClassVar[tuple[str, ...]] = ("sources",)
    threshold: Annotated[float | None, Option("Least mean cosine at which to merge.", at_least=-1, at_most=1)] = None
    neighbours: Annotated[int, Option("Neighbours that each item is compared with.", above=0)] = 16
    centre: Annotated[bool, Option("Subtract the mean vector first.")] = True
    one_per_source: Annotated[
        Literal["auto", "on", "off"], Option("At most one item a source in a cluster; auto asks the data.")
    ] = "auto"

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_linkage.method import link

        return link(self, data, context)


@hookimpl
def dcli_clusterer() -> type[Linkage]:
    return Linkage
