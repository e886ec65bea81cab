"""Builds the tree of subclusters, and labels each item by the nearest."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from sklearn import cluster
from sklearn.metrics import pairwise_distances_argmin
from threadpoolctl import threadpool_limits

from dcli import Clustering, Context, Dataset
from dcli.arrays import fold
from dcli_birch.ward import ward

if TYPE_CHECKING:
    from dcli_birch import Birch

_HALVINGS = 8


def fit(data: Dataset, context: Context, options: Birch) -> Clustering:
    assert context.k is not None
    first, kinds = fold(row.tobytes() for row in data.vectors)
    points = data.vectors[first].astype(np.float64)  # The tree takes radii from differences of large sums.
    points -= points.mean(axis=0)
    spread = float(np.sqrt(np.einsum("ij,ij->", points, points) / len(points))) or 1.0
    points /= spread
    radius = options.radius
    while radius >= spread:  # One subcluster would hold everything.
        radius /= 2
    with threadpool_limits(context.jobs):
        for _ in context.progress(range(_HALVINGS), "Building the tree"):
            tree = cluster.Birch(
                threshold=radius / spread, branching_factor=options.branching, n_clusters=None, compute_labels=False
            )
            centres = tree.fit(points).subcluster_centers_
            if len(centres) >= context.k:
                break
            radius /= 2
        else:
            centres, radius = points, 0.0
        merged = ward(centres.astype(np.float32), context.k)
        labels = merged[pairwise_distances_argmin(points, centres)]
    return Clustering(labels[kinds], details={"radius": radius, "subclusters": len(centres)})
