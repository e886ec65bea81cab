"""Scores the names of clusters, as PROCLAIM (Arman et al., 2020) does."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class Labels:
    """Precision, recall, F and coverage of labels. One is right if it shares a stem with the true label."""

    needs: ClassVar[tuple[str, ...]] = ("truth", "labels")

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from collections import Counter

        from dcli_words import stems

        assert trial.truth is not None and trial.labels is not None
        pairs = Counter(zip(trial.labels, (trial.truth_names[i] for i in trial.truth.tolist()), strict=True))
        labelled = sum(count for (label, _), count in pairs.items() if label)
        right = sum(
            count
            for (label, true), count in pairs.items()
            if label and (label == true or not set(stems(label)).isdisjoint(stems(true)))
        )
        return {
            "label_precision": right / labelled if labelled else None,
            "label_recall": right / pairs.total(),
            "label_f": 2 * right / (labelled + pairs.total()),
            "label_coverage": labelled / pairs.total(),
        }


@hookimpl
def dcli_evaluator() -> type[Labels]:
    return Labels
