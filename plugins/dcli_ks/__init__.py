"""The ks evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class KolmogorovSmirnov:
    """How alike the vectors' dimensions are distributed: the mean two-sample KS statistic and p-value."""

    needs: ClassVar[tuple[str, ...]] = ("vectors",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from dcli_ks.statistic import sampled_statistics

        assert trial.vectors is not None
        if not len(trial.vectors) or trial.vectors.shape[1] < 2:
            return {"ks_statistic": None, "ks_p_value": None}
        statistics, p_values = sampled_statistics(trial.vectors, context.seed)
        return {"ks_statistic": float(statistics.mean()), "ks_p_value": float(p_values.mean())}


@hookimpl
def dcli_evaluator() -> type[KolmogorovSmirnov]:
    return KolmogorovSmirnov
