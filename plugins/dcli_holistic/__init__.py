"""Clusters columns or tables all at once, letting each item's neighbours vouch for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset

THRESHOLDS = {"columns": 0.42, "tables": 0.55}
_DEFAULTS = ", ".join(f"{value} for {unit}" for unit, value in THRESHOLDS.items())
_THRESHOLD_HELP = f"Higher gives finer clusters, lower coarser.  [default: {_DEFAULTS}]"


@dataclass(frozen=True)
class Holistic:
    """For columns and tables: blends items with their neighbours, then links them, keeping a table's columns apart."""

    uses: ClassVar[tuple[str, ...]] = ("sources",)
    threshold: Annotated[float | None, Option(_THRESHOLD_HELP, at_least=0, at_most=1)] = None
    same_table: Annotated[
        float, Option("Penalty for joining columns of one table; 0 ignores tables.", at_least=0, at_most=2)
    ] = 0.6
    centre: Annotated[
        Literal["auto", "on", "off"], Option("Subtract the mean vector; auto does unless the embedder has.")
    ] = "auto"

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        from dcli_holistic.method import cluster

        return cluster(self, data, context)


@hookimpl
def dcli_clusterer() -> type[Holistic]:
    return Holistic
