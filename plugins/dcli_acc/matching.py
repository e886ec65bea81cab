"""The exact weight of a maximum-weight bipartite matching, for sparse graphs with whole weights.

Assignment solvers pay for every cluster at every augmentation, which is quadratic. Here, the heaviest edges
are covered by the fewest nodes, those nodes take weight off all of their edges, and so on until no edge is
left. By duality, the weight taken is that of the best matching, and each round is one unweighted matching.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, maximum_bipartite_matching

from dcli import Ints


def heaviest_matching(left: Ints, right: Ints, weights: Ints) -> int:
    """Return the greatest total of ``weights`` over edges of which no two share a node."""
    total = 0
    while len(weights):
        top = weights.max()
        left_cover, right_cover = _least_cover(left[weights == top], right[weights == top])
        covered = np.isin(left, left_cover).astype(np.int64) + np.isin(right, right_cover)
        step = top - weights[covered == 0].max(initial=0)  # The cover holds until another edge is as heavy.
        total += int(step) * (len(left_cover) + len(right_cover))
        weights = weights - step * covered
        left, right, weights = left[weights > 0], right[weights > 0], weights[weights > 0]
    return total


def _least_cover(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Return the fewest left and right nodes that touch every edge, by Kőnig's theorem."""
    lefts, left = np.unique(left, return_inverse=True)
    rights, right = np.unique(right, return_inverse=True)
    partner = maximum_bipartite_matching(_graph(left, right, len(lefts), len(rights)), perm_type="row")
    # Walk alternating paths among the left nodes, from an extra one that leads to all that are unmatched.
    start = len(lefts)
    free = np.setdiff1d(np.arange(start), partner)
    onward = partner[right] >= 0
    tails = np.concatenate([left[onward], np.full(len(free), start)])
    heads = np.concatenate([partner[right[onward]], free])
    reached: NDArray[np.bool_] = np.zeros(start + 1, bool)
    reached[breadth_first_order(_graph(tails, heads, start + 1, start + 1), start, return_predecessors=False)] = True
    return lefts[~reached[:start]], rights[np.unique(right[reached[left]])]


def _graph(tails: Ints, heads: Ints, height: int, width: int) -> csr_matrix:
    return csr_matrix((np.ones(len(tails)), (tails, heads)), (height, width))
