"""Orders points by reachability, and cuts the order where it is steep. Time is quadratic and memory linear."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dcli import Clustering, Context, Dataset, Floats, Ints

if TYPE_CHECKING:
    from dcli_optics import Optics

_NEAREST = 1e-3
"""Distances below this share of the longest vector's length count as equal, so that no ratio divides by zero."""


def cluster(options: Optics, data: Dataset, context: Context) -> Clustering:
    if context.k is not None:
        context.note("optics finds the number of clusters itself, so -k has no effect")
    blank = ~data.vectors.any(axis=1)
    types = np.zeros(len(data), np.int64) if data.types is None else data.types
    labels = np.full(len(data), -1)
    for kind in np.unique(types):
        for _ in range(options.passes):
            left = np.flatnonzero((types == kind) & (labels < 0) & ~blank)
            # More copies than make a dense group change no distance.
            points = np.repeat(left, np.minimum(data.weights[left], options.min_points))
            if len(points) < options.min_points:
                break
            found = _pass(options, data.vectors[points], context)
            if found.max() < 0:
                break
            np.maximum.at(labels, points, np.where(found < 0, -1, found + labels.max() + 1))
    return Clustering(labels, apart=blank, details={"outliers": int(data.weights[labels < 0].sum())})


def reachability(vectors: Floats, min_points: int, context: Context) -> tuple[NDArray[np.float64], Ints, Ints]:
    """Return each point's reachability and predecessor, and the order of visit."""
    from scipy.sparse import csr_array

    count, points = len(vectors), vectors.astype(np.float64)
    matrix = csr_array(points) if 5 * np.count_nonzero(points) < points.size else points
    squares = np.einsum("ij,ij->i", points, points)
    nearest = _NEAREST**2 * squares.max()
    reach, before, order = np.full(count, np.inf), np.full(count, -1), np.empty(count, np.int64)
    waiting = np.ones(count, bool)
    for step in context.progress(range(count), "Ordering"):
        point = order[step] = np.argmin(np.where(waiting, reach, np.inf))
        waiting[point] = False
        # Rounded, so that equal distances tie whatever the order of summation.
        gaps = np.maximum(squares + squares[point] - 2 * (matrix @ points[point]), nearest)
        gaps = np.sqrt(gaps).astype(np.float32)
        gaps = np.maximum(gaps, np.partition(gaps, min_points - 1)[min_points - 1])
        closer = waiting & (gaps < reach)
        reach[closer], before[closer] = gaps[closer], point
    return reach, before, order


def _pass(options: Optics, vectors: Floats, context: Context) -> Ints:
    from sklearn.cluster import cluster_optics_xi

    reach, before, order = reachability(vectors, options.min_points, context)
    labels: Ints = cluster_optics_xi(
        reachability=reach, predecessor=before, ordering=order, min_samples=options.min_points, xi=options.xi
    )[0]
    # The order's two ends count as infinitely steep, so an end point may cling to a cluster that it is far from, and
    # any three leftovers would make one. So a cluster is cut at each step as long as the one that led into it, which
    # for the first cluster is taken to be the typical point's distance from the origin.
    reach[order[0]] = np.median(np.linalg.norm(vectors, axis=1))
    kept = np.full(len(labels), -1)
    for members in np.split(order, 1 + np.flatnonzero(np.diff(labels[order]))):
        if labels[members[0]] >= 0:
            for run in np.split(members, 1 + np.flatnonzero(reach[members[1:]] >= reach[members[0]])):
                kept[run] = run[0] if len(run) >= options.min_points else -1
    return kept
