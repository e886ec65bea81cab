"""The bcubed evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class BCubed:
    """B-cubed precision, recall and F1, in which every item counts the same."""

    needs: ClassVar[tuple[str, ...]] = ("truth",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from dcli_contingency import Contingency

        table = Contingency.of(trial)
        precision = float((table.counts**2 / table.cluster_sizes[table.clusters]).sum()) / table.items
        recall = float((table.counts**2 / table.label_sizes[table.labels]).sum()) / table.items
        f1 = 2 * precision * recall / (precision + recall)
        return {"bcubed_precision": precision, "bcubed_recall": recall, "bcubed_f1": f1}


@hookimpl
def dcli_evaluator() -> type[BCubed]:
    return BCubed
