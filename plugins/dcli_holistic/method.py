"""Fold equal vectors, blend each with its neighbours, then merge."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from dcli import Clustering, Context, Dataset, Floats, Ints, defaults
from dcli.arrays import fold, unit_length
from dcli_graph.neighbours import centred, nearest
from dcli_holistic import Holistic
from dcli_holistic.merging import NEIGHBOURS, Forest

P = {"chance": 0.27, "mode": 0}
_CALIBRATED = (defaults.EMBEDDERS["columns"], defaults.EMBEDDERS["tables"])


def _nodes(data: Dataset, context: Context) -> tuple[Ints, Ints]:
    """Fold the items that differ only in their table, except those that a link parts."""
    parted = set() if context.links is None else set(context.links.different.ravel().tolist())
    return fold(row.tobytes() + (b"%d" % i if i in parted else b"") for i, row in enumerate(data.vectors))


def _blended(vectors: Floats, tables: Sequence[set[int]], context: Context) -> Floats:
    """Add to each vector those of its neighbours in other tables, as far as they are more alike than chance.

    Items with neighbours in common draw together, which opens a gap between clusters of any spread.
    """
    indices, products = nearest(vectors, NEIGHBOURS, context)
    rows, places = np.nonzero(products > P["chance"])
    others = indices[rows, places]
    abroad = np.array(
        [tables[a].isdisjoint(tables[b]) for a, b in zip(rows.tolist(), others.tolist(), strict=True)], bool
    )
    if P["mode"]:
        seen = [set(t) for t in tables]
        bad = set()
        for i, (a, b) in enumerate(zip(rows.tolist(), others.tolist())):
            if not seen[a].isdisjoint(tables[b]):
                bad.add((a, b))
            else:
                seen[a] |= tables[b]
        abroad = np.array(
            [
                not ((a, b) in bad or (b, a) in bad)
                if P["mode"] == 2
                else (a, b) not in bad
                if P["mode"] == 1
                else not ((b, a) in bad)
                for a, b in zip(rows.tolist(), others.tolist())
            ],
            bool,
        )
    weights = abroad * (products[rows, places] - P["chance"]) / (1 - P["chance"])
    return unit_length(vectors + sparse.csr_array((weights, (rows, others)), (len(vectors),) * 2) @ vectors)


def _scores(vectors: Floats, forest: Forest, context: Context) -> Floats:
    """Score an item by its mean likeness to its cluster, and one that is alone by its distance from any other."""
    scores: Floats = np.einsum("ij,ij->i", vectors, forest.means[forest.roots])
    return scores.clip(0, 1)


def cluster(options: Holistic, data: Dataset, context: Context) -> Clustering:
    first, nodes = _nodes(data, context)
    tables: list[set[int]] = [set() for _ in first]
    if data.sources is not None and options.same_table:
        for node, source in zip(nodes.tolist(), data.sources.tolist(), strict=True):
            tables[node].add(source)
    vectors = unit_length(data.vectors[first])
    blank = ~vectors.any(axis=1)
    if options.centre == "on" or (options.centre == "auto" and getattr(data, "embedder", "domain") not in _CALIBRATED):
        vectors[~blank] = centred(vectors[~blank])
    vectors = _blended(vectors, tables, context)

    forest = Forest(vectors, tables, options.same_table)
    if context.links is not None:
        for a, b in nodes[context.links.same].tolist():
            forest.join(a, b)
        for a, b in nodes[context.links.different].tolist():
            forest.forbid(a, b)
    if context.k is None:
        forest.merge(options.threshold, context)
    else:
        best = 0.6
        while best > -math.inf:  # Neighbours are found afresh at each step down, so no good merge is passed over.
            best = forest.merge(best - 0.1, context, context.k)
    cut = options.threshold if context.k is None else forest.lowest
    apart = blank[nodes] if context.k is None else None
    return Clustering(forest.roots[nodes], _scores(vectors, forest, context)[nodes], cut, apart=apart)
