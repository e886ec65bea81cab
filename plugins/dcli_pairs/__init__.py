"""The pairs evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class Pairs:
    """Precision, recall, F1 and counts of the pairs that share a cluster."""

    needs: ClassVar[tuple[str, ...]] = ("truth",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from dcli_contingency import Contingency

        both, true, found = Contingency.of(trial).pairs()
        return {
            "pair_precision": both / found if found else 1.0,  # No merge, so no wrong one.
            "pair_recall": both / true if true else 1.0,
            "pair_f1": 2 * both / (true + found) if true + found else 1.0,
            "true_pairs": both,
            "false_pairs": found - both,
            "missed_pairs": true - both,
        }


@hookimpl
def dcli_evaluator() -> type[Pairs]:
    return Pairs
