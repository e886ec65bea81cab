"""Where to stop merging, found in the heights of the merges."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array

GRID = np.linspace(-0.2, 1, 121)


def density(heights: Array, width: float) -> Array:
    """Count the merges within about ``width`` of each height of the grid."""
    places = np.rint((np.clip(heights, GRID[0], 1) - GRID[0]) * 100).astype(np.int64)
    counts = np.bincount(places, minlength=len(GRID))
    near: Array = np.exp(-0.5 * ((GRID[:, None] - GRID) / width) ** 2) @ counts
    return near


def valley(heights: Array, width: float = 0.03, least: float = 0.25) -> float | None:
    """Return the similarity at the deepest valley of the smoothed log-histogram, if it has one.

    Merges within entities and merges between them form two hills. Depth is measured from the lower
    hill, in logarithms, so a few duplicates among many single items still make a hill. A dip counts
    only by as much as it exceeds counting noise.
    """
    counts = density(heights[np.isfinite(heights)], width)
    hills = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    depth = np.log((hills + 0.5) / (counts + 0.5)) - 0.5 / np.sqrt(hills + 0.5)
    if depth.max() < least:
        return None
    floor = np.flatnonzero(depth >= depth.max() - 0.01)
    return float(GRID[floor[len(floor) // 2]].round(2))
