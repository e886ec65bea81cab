"""The nmi evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class MutualInformation:
    """Mutual information of clusters and labels, over the mean of their entropies."""

    needs: ClassVar[tuple[str, ...]] = ("truth",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        import numpy as np

        from dcli_contingency import Contingency

        table = Contingency.of(trial)
        if len(table.counts) == len(table.label_sizes) == len(table.cluster_sizes):  # The partitions are equal.
            return {"nmi": 1.0}
        shares = (sizes / table.items for sizes in (table.counts, table.label_sizes, table.cluster_sizes))
        joint, true, found = (float(-(share * np.log(share)).sum()) for share in shares)
        return {"nmi": max(0.0, 2 * (true + found - joint) / (true + found))}


@hookimpl
def dcli_evaluator() -> type[MutualInformation]:
    return MutualInformation
