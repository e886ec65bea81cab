"""TableDC (Rauf, Freitas and Paton, 2025)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl
from dcli_deep.options import Epochs, SelfTraining
from dcli_deep.runtime import running

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class TableDC(SelfTraining):
    """An autoencoder trained with centres under a heavy-tailed Mahalanobis kernel."""

    needs: ClassVar = ("vectors", "k")
    uses: ClassVar = ("sources",)

    epochs: Epochs = 200

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        with running(context) as device:
            from dcli_deep.problem import Problem
            from dcli_tabledc.model import fit

            return fit(Problem(data, context, self, device), self)


@hookimpl
def dcli_clusterer() -> type[TableDC]:
    return TableDC
