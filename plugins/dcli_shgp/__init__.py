"""Self-supervised heterogeneous graph pre-training (Yang et al., 2022)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from dcli import Option, hookimpl
from dcli_deep.options import Epochs, Hidden, Network, Patience
from dcli_deep.runtime import running

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Shgp(Network):
    """Attention over a graph of items, words and values, trained on labels that it propagates itself."""

    needs: ClassVar = ("vectors", "k")
    uses: ClassVar = ("items", "sources")

    hidden: Hidden = 256
    neighbours: Annotated[int, Option("Nearest neighbours of each item in the graph.", at_least=1)] = 10
    start: Annotated[
        Literal["linkage", "lpa"], Option("First pseudo-labels: linkage, or random ones spread over the graph.")
    ] = "linkage"
    warm_up: Annotated[int, Option("Epochs before the pseudo-labels begin to spread.", at_least=0)] = 10
    epochs: Epochs = 50
    patience: Patience = 10

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        with running(context) as device:
            from dcli_deep.problem import Problem
            from dcli_shgp.model import fit

            return fit(Problem(data, context, self, device), self)


@hookimpl
def dcli_clusterer() -> type[Shgp]:
    return Shgp
