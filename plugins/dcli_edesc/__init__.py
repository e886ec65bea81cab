"""Efficient deep embedded subspace clustering (Cai et al., 2022)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl
from dcli_deep.options import SelfTraining
from dcli_deep.runtime import running

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Edesc(SelfTraining):
    """Deep subspace clustering: an autoencoder, and a subspace of its latent space a cluster."""

    needs: ClassVar = ("vectors", "k")
    uses: ClassVar = ("sources",)

    rank: Annotated[
        int | None,
        Option("Dimensions of each subspace. By default as many as fit in --latent, from 1 to 4.", at_least=1),
    ] = None

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        with running(context) as device:
            from dcli_deep.problem import Problem
            from dcli_edesc.model import fit

            return fit(Problem(data, context, self, device), self)


@hookimpl
def dcli_clusterer() -> type[Edesc]:
    return Edesc
