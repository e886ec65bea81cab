"""Ward's agglomeration without a matrix of distances."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dcli import Floats, Ints

_BLOCK = 2**21


def ward(points: Floats, k: int) -> Ints:
    """Return the partition into ``k`` clusters that Ward's method gives.

    A merged cluster is never nearer to a third than both its parts were. So all pairs that are each
    other's nearest can merge at once, and only those who lost their nearest need look again.
    """
    count = len(points)
    if count <= k:
        return np.arange(count)
    centres, sizes = points.copy(), np.ones(count, np.float32)
    nearest, costs = np.zeros(count, np.int64), np.zeros(count, np.float32)
    alive = stale = np.arange(count)
    parents, heights = np.arange(count), np.full(count, np.inf)
    while len(alive) > 1:
        found, costs[stale] = _cheapest(centres[alive], sizes[alive], np.searchsorted(alive, stale))
        nearest[stale] = alive[found]
        if np.count_nonzero(heights <= costs[alive].min()) >= count - k:
            break
        kept = alive[(nearest[nearest[alive]] == alive) & (alive < nearest[alive])]
        if not len(kept):  # Ties, or rounding, made a ring.
            kept = alive[costs[alive].argmin(axis=0, keepdims=True)]
        gone = nearest[kept]
        parents[gone], heights[gone] = kept, costs[kept]
        sizes[kept] += sizes[gone]
        centres[kept] += (centres[gone] - centres[kept]) * (sizes[gone] / sizes[kept])[:, None]
        alive = np.setdiff1d(alive, gone)
        stale = alive[np.isin(nearest[alive], np.concatenate([kept, gone]))]
    lowest = np.argsort(heights, kind="stable")[: count - k]
    merges = coo_array((np.ones(len(lowest)), (lowest, parents[lowest])), shape=(count, count))
    return np.asarray(connected_components(merges, directed=False)[1], np.int64)


def _cheapest(centres: Floats, sizes: Floats, asked: Ints) -> tuple[Ints, Floats]:
    """Return the partner that adds least to the sum of squares for each of ``asked``, and how much it adds."""
    squares, inverses = np.einsum("ij,ij->i", centres, centres), 1 / sizes
    partners, costs = [], []
    for block in np.array_split(asked, min(len(asked), 1 + len(asked) * len(centres) // _BLOCK)):
        cost = (-2 * centres[block]) @ centres.T
        cost += squares
        cost += squares[block, None]
        cost /= inverses + inverses[block, None]
        rows = np.arange(len(block))
        cost[rows, block] = np.inf
        partners.append(cost.argmin(axis=1))
        costs.append(cost[rows, partners[-1]])
    return np.concatenate(partners), np.concatenate(costs)
