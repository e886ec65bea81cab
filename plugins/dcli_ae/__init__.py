"""Clusters the latent vectors of an autoencoder."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl
from dcli_deep.options import Pretraining, Shallow
from dcli_deep.runtime import running

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Ae(Pretraining):
    """An autoencoder, whose latent vectors go to linkage, Birch or k-means."""

    needs: ClassVar = ("vectors", "k")
    uses: ClassVar = ("sources",)

    then: Annotated[Shallow, Option("What clusters the latent vectors.")] = "linkage"

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        with running(context) as device:
            from dcli_ae.model import fit
            from dcli_deep.problem import Problem

            return fit(Problem(data, context, self, device), self)


@hookimpl
def dcli_clusterer() -> type[Ae]:
    return Ae
