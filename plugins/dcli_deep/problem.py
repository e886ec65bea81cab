"""A dataset as the networks see it: each distinct vector once, with a weight."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import torch

import dcli
from dcli import Context, Dataset, Floats, Ints
from dcli.arrays import fold
from dcli_deep.options import Network, Shallow
from dcli_deep.runtime import fast_products
from dcli_graph.neighbours import centred
from dcli_graph.silhouette import silhouette

_JUDGED = 1000  # Items whose silhouettes are averaged.


class Problem:
    """Labels are always for the items of ``data``. Tensors have a row a distinct vector.

    The two differ where equal vectors come from different sources.
    """

    def __init__(self, data: Dataset, context: Context, options: Network, device: torch.device) -> None:
        assert context.k is not None and context.start is not None
        self.data, self.context, self.device, self._float32 = data, context, device, options.float32
        self.k, self.start = context.k, context.start
        self.first, self.kinds = fold(row.tobytes() for row in data.vectors)
        self.weights = np.bincount(self.kinds, data.weights)
        self.vectors = data.vectors[self.first]
        if not options.raw:  # One length for all, at which a coordinate's mean square is 1.
            self.vectors = centred(self.vectors) * np.float32(np.sqrt(self.vectors.shape[1]))
        self.inputs = self.tensor(self.vectors)
        self.shares = self.tensor(self.weights / self.weights.sum())

    def tensor(self, array: np.typing.ArrayLike) -> torch.Tensor:
        return torch.as_tensor(np.asarray(array, np.float32), device=self.device)

    def fast(self) -> torch.autocast:
        """Return the context in which wide layers run."""
        return fast_products(self.device, not self._float32)

    def per_item(self, latent: torch.Tensor) -> Floats:
        """Return a network's output with a row an item."""
        array: Floats = latent.detach().cpu().numpy()
        if not np.isfinite(array).all():
            raise dcli.InputError("the network's numbers overflowed", hint="leave out --raw, or scale the vectors down")
        return array[self.kinds]

    def partition(self, latent: Floats, method: Shallow, **options: str) -> Ints:
        """Cluster latent vectors, a row an item, with a clusterer that trains nothing."""
        clusterer = dcli.plugin("clusterer", method, **options)
        return gapless(clusterer.cluster(replace(self.data, vectors=latent), self.context).labels)

    def judge(self, labels: Ints) -> float:
        """Return a partition's silhouette among the inputs, which no network can move to flatter itself."""
        score = silhouette(self.vectors, labels[self.first], self.weights, _JUDGED, self.context.seed)
        return -1.0 if score is None else score


def gapless(labels: np.typing.ArrayLike) -> Ints:
    """Close the gaps between cluster numbers, and give each outlier its own. Numbers without gaps stay as they are."""
    numbers = np.array(labels, np.int64)
    outliers = np.flatnonzero(numbers < 0)
    numbers[outliers] = numbers.max() + 1 + np.arange(len(outliers))
    return np.unique(numbers, return_inverse=True)[1]


def keep_sources_apart(labels: Ints, start: Ints, sources: Ints | None) -> Ints:
    """Undo the moves that bring together two items of a source whose items ``start`` always keeps apart.

    The networks see no sources, and would otherwise forget what the start learnt from them.
    """
    if sources is None:
        return labels

    def crowded(clusters: Ints) -> np.typing.NDArray[np.bool_]:
        _, cells, counts = np.unique(clusters * (sources.max() + 1) + sources, return_inverse=True, return_counts=True)
        return counts[cells] > 1

    clean = ~np.isin(sources, sources[crowded(start)])
    while (undone := crowded(labels) & clean & (labels != start)).any():
        labels = np.where(undone, start, labels)
    return labels
