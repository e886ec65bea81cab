"""The silhouette of a partition, in memory that grows only with the vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from dcli.data import Floats, Ints

_BLOCK = 2**22  # Distances held at once.


def silhouette(
    vectors: Floats, labels: ArrayLike, weights: ArrayLike | None = None, sample: int = 2000, seed: int = 0
) -> float | None:
    """Return the mean Euclidean silhouette, or None for fewer than two clusters.

    ``weights`` counts the copies of each item. An item alone in its cluster scores 0. Above ``sample``
    items the mean is taken over a sample, which depends on the seed and weights alone. Each sampled item
    is still measured against all items, so small clusters keep their size.
    """
    names, clusters = np.unique(np.asarray(labels), return_inverse=True)
    if len(names) < 2:
        return None
    copies = np.ones(len(clusters)) if weights is None else np.asarray(weights, np.float64)
    queries, shares = _draw(copies, sample, seed)
    sizes = np.bincount(clusters, copies)

    order = np.argsort(clusters, kind="stable")
    places = np.argsort(order)
    firsts = np.searchsorted(clusters[order], np.arange(len(names)))
    points = np.asarray(vectors[order], np.float32)
    points /= max(points.max(), -points.min()) or 1  # Neither step changes the score; both save its precision.
    points -= points.mean(axis=0, dtype=np.float64)
    squares = np.einsum("ij,ij->i", points, points)
    counted = copies[order].astype(np.float32)

    total, step = 0.0, max(16, _BLOCK // len(points))
    for begin in range(0, len(queries), step):
        block = queries[begin : begin + step]
        rows, own, at = np.arange(len(block)), clusters[block], places[block]
        distances = (-2 * points[at]) @ points.T
        distances += squares
        distances += squares[at, None]
        distances[rows, at] = 0
        np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
        distances *= counted
        sums = np.add.reduceat(distances, firsts, axis=1)
        within = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
        sums[rows, own] = np.inf
        between = (sums / sizes.astype(np.float32)).min(axis=1)
        larger = np.maximum(within, between)
        scores = np.divide(between - within, larger, out=np.zeros(len(block)), where=(larger > 0) & (sizes[own] > 1))
        total += float(scores @ shares[begin : begin + step])
    return total / float(shares.sum())


def _draw(copies: NDArray[np.float64], sample: int, seed: int) -> tuple[Ints, NDArray[np.float64]]:
    """Return the items to score, and how much each counts. Items are drawn in proportion to their copies."""
    if len(copies) <= sample:
        return np.arange(len(copies)), copies
    random = np.random.default_rng(seed)
    order = random.permutation(len(copies))
    ends = np.cumsum(copies[order])
    marks = (np.arange(sample) + random.random()) * (ends[-1] / sample)
    drawn, times = np.unique(order[np.searchsorted(ends[:-1], marks)], return_counts=True)
    return drawn, times.astype(np.float64)
