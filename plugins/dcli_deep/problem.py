"""A dataset as the networks see it: each distinct vector once, with a weight."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np
import torch

import dcli
from dcli import Context, Dataset, Floats, Ints
from dcli.arrays import fold, renumber
from dcli_deep.arrays import starting_partition
from dcli_deep.options import Network, Shallow
from dcli_deep.runtime import fast_products
from dcli_graph.neighbours import centred
from dcli_graph.silhouette import silhouette

_JUDGED = 1000  # Items whose silhouettes are averaged.
_LARGEST = 1e6  # Adam squares gradients that are themselves squares of the input.


class Problem:
    """Labels are always for the items of ``data``. Tensors have a row a distinct vector.

    The two differ where equal vectors come from different sources.
    """

    def __init__(self, data: Dataset, context: Context, options: Network, device: torch.device) -> None:
        assert context.k is not None
        self.data, self.context, self.device, self._float32 = data, context, device, options.float32
        self.k = context.k
        self.first, self.kinds = fold(row.tobytes() for row in data.vectors)
        self.weights = np.bincount(self.kinds, data.weights)
        self.vectors = data.vectors[self.first]
        if not options.raw:  # One length for all, at which a coordinate's mean square is 1.
            self.vectors = centred(self.vectors) * np.float32(np.sqrt(self.vectors.shape[1]))
        elif np.abs(self.vectors).max() > _LARGEST:
            raise dcli.InputError("the vectors are too large to train on", hint="leave out --raw, or scale them down")
        self.inputs = self.tensor(self.vectors)
        self.shares = self.tensor(self.weights / self.weights.sum())

    @cached_property
    def start(self) -> Ints:
        return starting_partition(self.data, self.context)

    def tensor(self, array: np.typing.ArrayLike) -> torch.Tensor:
        return torch.as_tensor(np.asarray(array, np.float32), device=self.device)

    def fast(self) -> torch.autocast:
        """Return the context in which wide layers run."""
        return fast_products(self.device, not self._float32)

    def per_item(self, latent: torch.Tensor) -> Floats:
        """Return a network's output with a row an item."""
        array: Floats = latent.detach().cpu().numpy()
        return array[self.kinds]

    def partition(self, latent: Floats, method: Shallow, **options: bool) -> Ints:
        """Cluster latent vectors, a row an item, with a clusterer that trains nothing."""
        clusterer = dcli.plugin("clusterer", method, **options)
        return renumber(clusterer.cluster(replace(self.data, vectors=latent), self.context).labels)

    def settle(self, latent: Floats) -> Ints:
        """Run k-means on latent vectors from the means of the starting clusters, whose numbers it keeps."""
        kmeans = dcli.plugin("clusterer", "kmeans", seeding="linkage")
        found = kmeans.cluster(replace(self.data, vectors=latent), replace(self.context, start=self.start))
        return np.asarray(found.labels, np.int64)

    def judge(self, labels: Ints) -> float:
        """Return a partition's silhouette among the inputs, which no network can move to flatter itself."""
        score = silhouette(self.vectors, labels[self.first], self.weights, _JUDGED, self.context.seed)
        return -1.0 if score is None else score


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
