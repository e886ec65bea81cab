"""Neighbours, then the tree, then the cut."""

from __future__ import annotations

import numpy as np

from dcli import Clustering, Context, Dataset, Floats, Ints, UsageError
from dcli.arrays import unit_length
from dcli_graph.agglomerate import link_vectors
from dcli_graph.cuts import valley
from dcli_graph.kernels import Array
from dcli_graph.neighbours import centred, nearest
from dcli_graph.sources import clean_groups
from dcli_linkage import Linkage

NEAR_COPIES = 0.9
"""The cut where the heights show no valley. A false merge is worse than a missed one."""


def _groups(options: Linkage, data: Dataset, indices: Array, similarities: Floats) -> Ints | None:
    if data.sources is None or options.one_per_source == "off":
        return None
    if options.one_per_source == "on":
        return data.sources
    items, best = np.arange(len(data)), indices[:, 0]
    mutual = (best[best] == items) & (items < best)
    sure = mutual & (similarities[:, 0] >= np.median(similarities[mutual, 0]))
    return clean_groups(data.sources, data.weights, items[sure], best[sure])


def _scores(labels: Ints, weights: Ints, indices: Array, similarities: Floats, cut: float) -> Floats:
    """Score each item by how far its nearest neighbours, in its cluster and outside, are from changing its place."""
    own = labels[indices] == labels[:, None]
    inside = np.where(weights > 1, 1, np.where(own, similarities, -1).max(axis=1))
    outside = np.where(own, -1, similarities).max(axis=1)
    alone = np.bincount(labels, weights)[labels] == 1
    margin = np.where(alone, cut - outside, inside - np.maximum(outside, cut))
    scores: Floats = 1 / (1 + np.exp(-10 * margin))
    return scores


def link(options: Linkage, data: Dataset, context: Context) -> Clustering:
    if context.k is not None and options.threshold is not None:
        raise UsageError("-k and --threshold both set the cut", hint="give one of them")
    vectors = centred(data.vectors) if options.centre else unit_length(data.vectors)
    indices, similarities = nearest(vectors, options.neighbours, context)
    groups = _groups(options, data, indices, similarities)
    tree = link_vectors(vectors, data.weights, indices, context, groups, context.links)
    if context.k is not None:
        labels, cut = tree.into(context.k), float(np.clip(tree.heights[: len(data) - context.k].min(initial=1), -1, 1))
    else:
        # Merges that the sources forbid share one last height, which is no hill.
        found = valley(np.unique(tree.heights)) if options.threshold is None else options.threshold
        cut = NEAR_COPIES if found is None else found
        labels = tree.cut(cut)
    return Clustering(labels, _scores(labels, data.weights, indices, similarities, cut), cut)
