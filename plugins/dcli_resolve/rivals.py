"""What each pair competes with."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, kernel


@kernel
def rivals(left: Array, right: Array, alike: Array, groups: Array) -> Array:
    """Return, for both ends of each pair, its best other partner's similarity in the group of this partner."""
    ends = np.zeros(len(groups) + 1, np.int64)
    for pair in range(len(left)):
        ends[left[pair] + 1] += 1
        ends[right[pair] + 1] += 1
    for row in range(len(groups)):
        ends[row + 1] += ends[row]
    listed = np.empty(2 * len(left), np.int32)
    for pair in range(len(left)):
        for row in (left[pair], right[pair]):
            listed[ends[row]] = pair
            ends[row] += 1
    best, second = np.zeros(len(groups), np.float32), np.zeros(len(groups), np.float32)
    result, start = np.empty((2, len(left)), np.float32), 0
    for row in range(len(groups)):
        for step in range(3):  # Rank, read off, clear.
            for at in range(start, ends[row]):
                pair = listed[at]
                group = groups[left[pair] + right[pair] - row]
                if step == 0:
                    best[group], second[group] = (
                        max(best[group], alike[pair]),
                        max(second[group], min(best[group], alike[pair])),
                    )
                elif step == 1:
                    result[int(row == right[pair]), pair] = second[group] if alike[pair] == best[group] else best[group]
                else:
                    best[group] = second[group] = 0
        start = ends[row]
    return result
