"""The sizes evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class Sizes:
    """Counts of items and clusters, and the clusters' sizes; needs no truth."""

    needs: ClassVar[tuple[str, ...]] = ()

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        import numpy as np

        _, sizes = np.unique(trial.clusters, return_counts=True)
        return {
            "items": len(trial.clusters),
            "clusters": len(sizes),
            "singletons": int((sizes == 1).sum()),
            "largest_cluster": int(sizes.max(initial=0)),
            "mean_size": float(sizes.mean()) if len(sizes) else None,
            "median_size": float(np.median(sizes)) if len(sizes) else None,
        }


@hookimpl
def dcli_evaluator() -> type[Sizes]:
    return Sizes
