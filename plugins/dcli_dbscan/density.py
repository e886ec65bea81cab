"""DBSCAN on lists of nearest neighbours, so that memory stays linear however large the radius."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse.csgraph import connected_components

from dcli import Clustering, Context, Dataset, Floats
from dcli_graph.adjacency import DENSITY_NEIGHBOURS, as_graph, nearest_by_distance

if TYPE_CHECKING:
    from dcli_dbscan import Dbscan


def elbow(distances: Floats) -> float:
    """Return the knee of the sorted distances: the point of the curve that lies farthest below its chord.

    This is Kneedle's strongest knee of a convex, increasing curve.
    """
    curve = np.sort(distances).astype(np.float64)
    return float(curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)])


def fit(data: Dataset, context: Context, options: Dbscan) -> Clustering:
    rank = options.elbow or max(options.min_size, 2)
    indices, distances = nearest_by_distance(data.vectors, max(DENSITY_NEIGHBOURS, options.min_size, rank), context)
    radius = options.radius or elbow(distances[:, min(rank - 2, distances.shape[1] - 1)])
    near = (distances <= radius) & (indices >= 0)
    core = data.weights + (near * data.weights[indices]).sum(axis=1) >= options.min_size
    reached = near & core[indices]
    _, labels = connected_components(as_graph(np.where(reached & core[:, None], indices, -1), distances))
    border = np.flatnonzero(~core & reached.any(axis=1))
    labels[border] = labels[indices[border, reached[border].argmax(axis=1)]]
    outliers = int(data.weights[~core & ~reached.any(axis=1)].sum())
    context.note(f"dbscan: radius {radius:.3g}; {outliers} outliers, each a cluster of its own")
    if (largest := np.bincount(labels).max() / len(data)) > 0.5:
        context.note(f"dbscan: one cluster holds {largest:.0%} of the distinct items; lower --radius, or try hdbscan")
    return Clustering(labels, details={"radius": radius, "outliers": outliers})
