"""Average linkage with a penalty on clusters that draw on the same tables."""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence

import numpy as np

from dcli import Context, Floats, Ints
from dcli_graph.neighbours import nearest

NEIGHBOURS = 16
_CANDIDATES = 64

_FEW = 4


def _overlap(left: set[int], right: set[int]) -> float:
    """Say how surely their tables show two clusters to be different things, from 0 to 1.

    It is 1 for two domains that stand side by side in table after table, and for any shared table
    among few. It is small for one more column of a domain that many other tables vouch for.
    """
    shared = len(left & right)
    if not shared:
        return 0
    doubt = (_FEW / (len(left) + len(right) - shared)) ** 2
    return min(1, max(doubt, shared / math.sqrt(len(left) * len(right))))


class Forest:
    """Clusters as they merge. Each is known by one member, its root, which holds its mean vector and its tables.

    Two clusters are as similar as their means, less ``penalty`` times the overlap of their tables.
    """

    def __init__(self, vectors: Floats, tables: Sequence[set[int]], penalty: float) -> None:
        self.means, self.tables, self.penalty = vectors.copy(), [set(own) for own in tables], penalty
        self.members = [[node] for node in range(len(vectors))]
        self.roots: Ints = np.arange(len(vectors))
        self.count = len(vectors)
        self.lowest = 1.0
        """The least similarity at which two clusters have merged."""
        self.closed: set[int] = set()
        """Roots that take no further part."""
        self._foes: dict[int, list[int]] = {}
        self._candidates: dict[int, Ints] = {}

    def forbid(self, a: int, b: int) -> None:
        """Keep two nodes apart for good."""
        self._foes.setdefault(int(self.roots[a]), []).append(b)
        self._foes.setdefault(int(self.roots[b]), []).append(a)

    def join(self, a: int, b: int) -> int:
        """Merge the clusters of two nodes, and return the root."""
        a, b = sorted((int(self.roots[a]), int(self.roots[b])), key=lambda root: -len(self.members[root]))
        if a != b:
            share = len(self.members[b]) / (len(self.members[a]) + len(self.members[b]))
            self.means[a] += share * (self.means[b] - self.means[a])
            self.roots[self.members[b]] = a
            self.members[a] += self.members[b]
            self.tables[a] |= self.tables[b]
            self.members[b], self.tables[b] = [], set()
            if b in self._foes:
                self._foes.setdefault(a, []).extend(self._foes.pop(b))
            if b in self._candidates:
                self._candidates[a] = np.concatenate([self._candidates[a], self._candidates.pop(b)])
            self.count -= 1
        return a

    def _best(self, root: int) -> tuple[float, int]:
        """Return the similarity and root of a cluster's best partner among its candidates."""
        barred = {root, *self.roots[self._foes.get(root, [])].tolist()}
        others = np.array(sorted(set(self.roots[self._candidates[root]].tolist()) - barred), np.int64)
        products = self.means[others] @ self.means[root]
        order = np.argsort(-products, kind="stable")[:_CANDIDATES]
        self._candidates[root] = others[order]
        best, partner, own = -math.inf, -1, self.tables[root]
        for other, similarity in zip(others[order].tolist(), products[order].tolist(), strict=True):
            if similarity <= best:
                break
            similarity -= self.penalty * _overlap(own, self.tables[other])
            if similarity > best:
                best, partner = similarity, other
        return best, partner

    def _sweep(self, floor: float, count: int, context: Context) -> float:
        """Merge neighbouring clusters, best first, down to ``floor`` or ``count``. Return the best that was left."""
        roots = np.setdiff1d(self.roots, list(self.closed))
        if len(roots) < 2:
            return -math.inf
        indices, products = nearest(self.means[roots], NEIGHBOURS, context)
        self._candidates = {root: roots[row[row >= 0]] for root, row in zip(roots.tolist(), indices, strict=True)}
        # A merge seldom raises a similarity, so an old one is an upper bound, to be checked when it comes first.
        heap = sorted(zip((-products[:, 0]).tolist(), roots.tolist(), strict=True))
        while self.count > count:
            _, root = heapq.heappop(heap)
            if self.roots[root] != root:
                continue
            similarity, partner = self._best(root)
            if not heap or -similarity <= heap[0][0]:
                if similarity < floor:
                    return similarity
                root = self.join(root, partner)
                self.lowest = min(self.lowest, similarity)
                similarity = 1
            heapq.heappush(heap, (-similarity, root))
        return -math.inf

    def merge(self, floor: float, context: Context, count: int = 1) -> float:
        """Merge while two clusters are at least ``floor`` alike and more than ``count`` are left.

        Return the similarity of the best pair that remains, or minus infinity if none can merge.
        """
        while self.count > count:
            before = self.count
            left = self._sweep(floor, count, context)
            if self.count == before:
                return left
        return -math.inf
