"""Structural deep clustering network (Bo et al., 2020)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl
from dcli_deep.options import SelfTraining, Shallow
from dcli_deep.runtime import running

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Sdcn(SelfTraining):
    """An autoencoder and a graph network over nearest neighbours, trained to agree."""

    needs: ClassVar = ("vectors", "k")
    uses: ClassVar = ("sources",)

    neighbours: Annotated[int, Option("Nearest neighbours of each item in the graph.", at_least=1)] = 10
    or_ae: Annotated[
        Shallow | None, Option("Also cluster the autoencoder's vectors with this, and keep the better silhouette.")
    ] = None

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        with running(context) as device:
            from dcli_deep.problem import Problem
            from dcli_sdcn.model import fit

            return fit(Problem(data, context, self, device), self)


@hookimpl
def dcli_clusterer() -> type[Sdcn]:
    return Sdcn
