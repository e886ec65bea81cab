"""The ari evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class AdjustedRand:
    """Adjusted Rand index: agreement on pairs, where chance scores 0."""

    needs: ClassVar[tuple[str, ...]] = ("truth",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from dcli_contingency import Contingency

        table = Contingency.of(trial)
        both, true, found = table.pairs()  # Python integers, as their products outgrow 64 bits.
        total = table.items * (table.items - 1) // 2
        most = (true + found) * total - 2 * true * found
        return {"ari": 2 * (both * total - true * found) / most if most else 1.0}


@hookimpl
def dcli_evaluator() -> type[AdjustedRand]:
    return AdjustedRand
