"""The training loop, and the rule that ends it without labels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dcli import Clustering, Ints
from dcli_deep.problem import Problem

_EVERY = 5  # Epochs between two looks at the partition.
_GAIN = 0.001  # A smaller rise in the silhouette is no progress.


@dataclass(frozen=True)
class Outcome:
    labels: Ints
    silhouette: float
    epochs: int = 0
    kept_epoch: int = 0
    """0 stands for the starting partition."""


def train(
    problem: Problem,
    start: Ints,
    step: Callable[[int], None],
    predict: Callable[[], Ints],
    epochs: int,
    patience: int,
    warm_up: int = 0,
) -> Outcome:
    """Run ``step`` once an epoch, and keep the partition with the best silhouette, which may be ``start``.

    One that has lost a cluster does not compete: the silhouette would reward it for merging single items.
    Patience begins to run out after ``warm_up``. With a patience of 0, the last partition is kept.
    """
    labels, best, kept, epoch = start, problem.judge(start), 0, 0
    clusters = len(np.unique(start))
    for epoch in problem.context.progress(range(1, epochs + 1), "Training"):
        step(epoch)
        if epoch == epochs or (patience and epoch % _EVERY == 0):
            candidate = predict()
            hopeless = np.array_equal(candidate, labels) or (patience and len(np.unique(candidate)) < clusters)
            score = best if hopeless else problem.judge(candidate)
            if score > best + _GAIN or not patience:
                labels, best, kept = candidate, score, epoch
            elif epoch - max(kept, warm_up) >= patience:
                break
    return Outcome(labels, best, epoch, kept)


def report(name: str, problem: Problem, outcome: Outcome, pretrained: int = 0) -> Clustering:
    """Tell the user what training did, and return its partition."""
    trained = f"{pretrained} epochs of pretraining and " * bool(pretrained) + f"{outcome.epochs} epochs of"
    kept = f"epoch {outcome.kept_epoch}" if outcome.kept_epoch else "the starting partition"
    problem.context.note(f"{name}: {trained} training on {problem.device}; kept {kept}")
    details = {"pretrain_epochs": pretrained, "epochs": outcome.epochs, "kept_epoch": outcome.kept_epoch}
    return Clustering(outcome.labels, details=details | {"silhouette": outcome.silhouette})
