"""The acc evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class Accuracy:
    """Share of items that the best one-to-one matching of clusters to labels gets right."""

    needs: ClassVar[tuple[str, ...]] = ("truth",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from dcli_acc.matching import heaviest_matching
        from dcli_contingency import Contingency

        table = Contingency.of(trial)
        return {"acc": heaviest_matching(table.labels, table.clusters, table.counts) / table.items}


@hookimpl
def dcli_evaluator() -> type[Accuracy]:
    return Accuracy
