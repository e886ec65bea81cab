"""The sparse contingency table that the scores against a truth derive from."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Ints, Trial


@dataclass(frozen=True)
class Contingency:
    """The cells that are not zero: ``counts[i]`` items have the label ``labels[i]`` and the cluster ``clusters[i]``."""

    labels: Ints
    clusters: Ints
    counts: Ints
    label_sizes: Ints
    cluster_sizes: Ints

    @classmethod
    def of(cls, trial: Trial) -> Contingency:
        assert trial.truth is not None
        _, labels, label_sizes = np.unique(trial.truth, return_inverse=True, return_counts=True)
        _, clusters, cluster_sizes = np.unique(trial.clusters, return_inverse=True, return_counts=True)
        cells, counts = np.unique(labels * len(cluster_sizes) + clusters, return_counts=True)
        return cls(cells // len(cluster_sizes), cells % len(cluster_sizes), counts, label_sizes, cluster_sizes)

    @property
    def items(self) -> int:
        return int(self.counts.sum())

    def pairs(self) -> tuple[int, int, int]:
        """Count the pairs that are together in both partitions, in the truth, and in the clustering."""
        return _pairs(self.counts), _pairs(self.label_sizes), _pairs(self.cluster_sizes)


def _pairs(sizes: Ints) -> int:
    return int((sizes * (sizes - 1) // 2).sum())
