"""Entity resolution on the fields of rows, with evidence and a cut that are learnt without labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from dcli import Clustering, Context, Dataset, Option, hookimpl


@dataclass(frozen=True)
class Resolve:
    """Finds the rows that describe one entity, by comparing their fields."""

    needs: ClassVar[tuple[str, ...]] = ("items",)
    uses: ClassVar[tuple[str, ...]] = ("sources", "vectors", "known", "copies")
    threshold: Annotated[
        float, Option("Probability at which rows match: raise it for precision, lower it for recall.", above=0, below=1)
    ] = 0.5
    one_per_source: Annotated[
        Literal["auto", "on", "off"], Option("At most one row a source in a cluster; auto asks the data.")
    ] = "auto"

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_resolve.method import resolve

        return resolve(self, data, context)


@hookimpl
def dcli_clusterer() -> type[Resolve]:
    return Resolve
