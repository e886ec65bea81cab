"""The silhouette evaluator."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Trial


@dataclass(frozen=True)
class Silhouette:
    """How much nearer items are to their own cluster than to the next; needs no truth."""

    needs: ClassVar[tuple[str, ...]] = ("vectors",)

    def evaluate(self, trial: Trial, context: Context) -> dict[str, float | None]:
        from dcli_graph.silhouette import silhouette

        assert trial.vectors is not None
        return {"silhouette": silhouette(trial.vectors, trial.clusters, seed=context.seed)}


@hookimpl
def dcli_evaluator() -> type[Silhouette]:
    return Silhouette
