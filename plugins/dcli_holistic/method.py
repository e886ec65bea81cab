"""Fold equal vectors, blend each with its neighbours, then merge."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from dcli import Clustering, Context, Dataset, Floats, Ints, UsageError, defaults
from dcli.arrays import fold, unit_length
from dcli_graph.kernels import Array
from dcli_graph.neighbours import centred, nearest
from dcli_holistic import THRESHOLDS, Holistic
from dcli_holistic.merging import NEIGHBOURS, Forest

CHANCE = 0.27
"""The cosine that unrelated items reach now and then."""
FIRM = 0.2
"""How far above the threshold a match is firm."""
KINSHIP = 0.1
"""The share of a table's columns that must have firm matches, for its weak ones to count."""
_CALIBRATED = (defaults.EMBEDDERS["columns"], defaults.EMBEDDERS["tables"])


def _nodes(data: Dataset, context: Context) -> tuple[Ints, Ints]:
    """Fold the items that differ only in their table, except those that a link parts."""
    parted = set() if context.links is None else set(context.links.different.ravel().tolist())
    return fold(row.tobytes() + (b"%d" % i if i in parted else b"") for i, row in enumerate(data.vectors))


def _blended(vectors: Floats, tables: Sequence[set[int]], indices: Array, products: Floats) -> Floats:
    """Add to each vector its best neighbour from each other table, as far as that is more alike than chance.

    Items with neighbours in common draw together, which opens a gap between clusters of any spread.
    """
    weights = ((products - CHANCE) / (1 - CHANCE)).clip(0, 1)
    for node, own in enumerate(tables):
        seen = set(own)
        for place, other in enumerate(indices[node, : np.count_nonzero(weights[node])].tolist()):
            if seen.isdisjoint(tables[other]):
                seen |= tables[other]
            else:
                weights[node, place] = 0
    rows, places = np.nonzero(weights)
    graph = sparse.csr_array((weights[rows, places], (rows, indices[rows, places])), (len(vectors),) * 2)
    return unit_length(vectors + graph @ vectors)


def _merge_down_to(cut: float, forest: Forest, context: Context) -> None:
    """Make the firm matches first. A table that has next to none is a stranger, whose weak matches would be chance."""
    if any(forest.tables):
        forest.merge(cut + FIRM, context)
        columns = Counter(table for tables in forest.tables for table in tables)
        matched = Counter(table for tables in forest.tables if len(tables) > 1 for table in tables)
        strangers = {table for table, count in columns.items() if matched[table] < KINSHIP * count}
        forest.closed.update(root for root, tables in enumerate(forest.tables) if tables and tables <= strangers)
    forest.merge(cut, context)


def _merge_into(k: int, forest: Forest, context: Context) -> None:
    """Lower the floor by steps, finding neighbours afresh at each, so that no good merge is passed over."""
    best = 0.6
    while best > -math.inf:
        best = forest.merge(best - 0.1, context, k)


def cluster(options: Holistic, data: Dataset, context: Context) -> Clustering:
    if context.k is not None and options.threshold is not None:
        raise UsageError("-k and --threshold both set the granularity", hint="give one of them")
    first, nodes = _nodes(data, context)
    tables: list[set[int]] = [set() for _ in first]
    if data.sources is not None and options.same_table:
        for node, source in zip(nodes.tolist(), data.sources.tolist(), strict=True):
            tables[node].add(source)
    vectors = unit_length(data.vectors[first])
    blank: Array = np.count_nonzero(vectors, axis=1) == 0
    if options.centre == "on" or (options.centre == "auto" and data.embedder not in _CALIBRATED):
        vectors[~blank] = centred(vectors[~blank])
    indices, products = nearest(vectors, NEIGHBOURS, context)
    vectors = _blended(vectors, tables, indices, products)

    forest = Forest(vectors, tables, options.same_table)
    if context.links is not None:
        for a, b in nodes[context.links.same].tolist():
            forest.join(a, b)
        for a, b in nodes[context.links.different].tolist():
            forest.forbid(a, b)
    if context.k is None:
        cut = options.threshold
        if cut is None:
            cut = THRESHOLDS["tables" if data.unit == "tables" else "columns"]
        _merge_down_to(cut, forest, context)
    else:
        _merge_into(context.k, forest, context)
        cut = forest.lowest

    labels = forest.roots[nodes]
    apart = blank[nodes] & (context.k is None)
    alone = apart | (np.bincount(labels, data.weights)[labels] == 1)
    inside = np.einsum("ij,ij->i", vectors, forest.means[forest.roots])
    scores = np.where(alone, 1 - products.max(axis=1, initial=0)[nodes], inside[nodes])
    return Clustering(labels, scores.clip(0, 1), cut, apart=apart)
