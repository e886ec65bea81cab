"""Lloyd's k-means, from scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class KMeans:
    """K centres, and each item with the nearest."""

    needs: ClassVar = ("vectors", "k")

    seeding: Annotated[
        Literal["auto", "kmeans++", "linkage"],
        Option("The first centres. auto is kmeans++, or the means of linkage's clusters where that would be slow."),
    ] = "auto"
    restarts: Annotated[int, Option("Runs from kmeans++, of which the tightest is kept.", at_least=1)] = 2

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_kmeans.lloyd import fit

        return fit(data, context, self)


@hookimpl
def dcli_clusterer() -> type[KMeans]:
    return KMeans
