"""Average linkage on a sparse graph, by the nearest-neighbour chain. Memory is linear in the edges."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Context, Floats, Ints, Links
from dcli.arrays import renumber
from dcli.links import components
from dcli_graph.kernels import Array, kernel, vector_kernel
from dcli_graph.neighbours import nearest, unique_pairs

_KEPT_EDGES = 64
"""With vectors, a cluster keeps this many of its best edges, so that a large one stays cheap to visit."""


@dataclass(frozen=True)
class Tree:
    """Merges, most similar first. Each joins the clusters of two items at their mean similarity."""

    count: int
    pairs: Ints
    heights: Floats

    @classmethod
    def of(cls, count: int, pairs: Array, heights: Array) -> Tree:
        order = np.argsort(-heights, kind="stable")
        return cls(count, pairs[order], heights[order])

    def cut(self, threshold: float) -> Ints:
        """Return the labels, from 0, after the merges at or above a similarity."""
        return self.into(self.count - int((self.heights >= threshold).sum()))

    def into(self, k: int) -> Ints:
        """Return the labels of ``k`` clusters, or of as few as the merges allow."""
        return renumber(components(self.count, self.pairs[: max(self.count - k, 0)]))


@vector_kernel
def _dot(vectors: Array, a: int, b: int) -> float:
    total = np.float32(0)
    for i in range(vectors.shape[1]):
        total += vectors[a, i] * vectors[b, i]
    return total  # type: ignore[return-value]


@kernel
def _adjacency(count: int, left: Array, right: Array, values: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Return each node's edges as a linked list, laid out contiguously: head, tail, next, target, value."""
    ends = np.zeros(count + 1, np.int64)
    for e in range(len(left)):
        ends[left[e] + 1] += 1
        ends[right[e] + 1] += 1
    for node in range(count):
        ends[node + 1] += ends[node]
    head, tail = np.full(count, -1, np.int32), np.full(count, -1, np.int32)
    following = np.full(2 * len(left), -1, np.int32)
    target, value = np.empty(2 * len(left), np.int32), np.empty(2 * len(left), np.float32)
    for e in range(len(left)):
        for node, other in ((left[e], right[e]), (right[e], left[e])):
            at = ends[node]
            ends[node] += 1
            target[at], value[at] = other, values[e]
            if head[node] < 0:
                head[node] = at
            else:
                following[tail[node]] = at
            tail[node] = at
    return head, tail, following, target, value


@kernel
def _merges(
    left: Array, right: Array, sums: Array, size: Array, means: Array, groups: Array, floor: float
) -> tuple[Array, Array]:
    """Merge reciprocal nearest clusters until none is ``floor`` similar. ``size`` and ``means`` are overwritten.

    An edge holds the sum of the similarities between two clusters, unless ``means`` has columns:
    then their mean is the product of two means. An infinite edge forces or forbids a merge.
    """
    count, dense = len(size), means.shape[1] > 0
    head, tail, following, target, value = _adjacency(count, left, right, sums)
    parent = np.arange(count)
    born = np.full(count, np.inf, np.float32)
    ring = np.arange(count)  # Each cluster's members form a ring.
    grouped = groups >= 0
    group_seen, seen = np.full(count, -1, np.int64), np.full(count, -1, np.int64)
    slot, edges, similar = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.float32)
    chain, reach = np.empty(count + 1, np.int64), np.empty(count + 1, np.float32)
    busy = np.zeros(count, np.bool_)  # On the chain, or finished.
    pairs, heights = np.empty((count, 2), np.int64), np.empty(count, np.float32)
    made = visit = depth = seed = 0
    while seed < count:
        if depth == 0:
            if parent[seed] != seed or busy[seed]:
                seed += 1
                continue
            chain[0], reach[0], busy[seed], depth = seed, -np.inf, True, 1
        top = chain[depth - 1]
        visit += 1

        degree, e = 0, head[top]
        while e >= 0:  # Point each edge at a live cluster, and add up those that now run in parallel.
            other = target[e]
            while parent[other] != other:
                parent[other] = parent[parent[other]]
                other = parent[other]
            if other != top:
                if seen[other] == visit:
                    value[slot[other]] += value[e]
                else:
                    seen[other], slot[other], target[e], edges[degree] = visit, e, other, e
                    degree += 1
            e = following[e]
        for i in range(degree):
            e = edges[i]
            if dense and np.isfinite(value[e]):
                similar[i] = _dot(means, top, target[e])
            else:
                similar[i] = value[e] / (size[top] * size[target[e]])

        member = top
        while grouped[top]:
            if groups[member] >= 0:
                group_seen[groups[member]] = visit
            member = ring[member]
            if member == top:
                break
        best, best_similarity = -1, reach[depth - 1]
        for i in range(degree):
            other = target[edges[i]]
            if similar[i] > best_similarity and similar[i] >= floor and not busy[other]:
                member, clash = other, False
                while grouped[top] and grouped[other] and similar[i] < np.inf and not clash:
                    clash = groups[member] >= 0 and group_seen[groups[member]] == visit
                    member = ring[member]
                    if member == other:
                        break
                if not clash:
                    best, best_similarity = other, similar[i]

        weakest = -np.inf
        if dense and degree > 2 * _KEPT_EDGES:
            weakest = np.sort(similar[:degree])[degree - _KEPT_EDGES]
        head[top] = tail[top] = -1
        for i in range(degree):
            if similar[i] >= weakest or similar[i] == -np.inf:
                if head[top] < 0:
                    head[top] = edges[i]
                else:
                    following[tail[top]] = edges[i]
                tail[top], following[edges[i]] = edges[i], -1

        if best >= 0:
            chain[depth], reach[depth], busy[best] = best, best_similarity, True
            depth += 1
        elif depth == 1:
            depth = 0
        else:
            a, b = max(top, chain[depth - 2]), min(top, chain[depth - 2])
            depth -= 2
            born[a] = min(best_similarity, born[a], born[b])
            pairs[made, 0], pairs[made, 1], heights[made] = b, a, born[a]
            made += 1
            share = size[b] / (size[a] + size[b])
            for i in range(means.shape[1]):
                means[a, i] += share * (means[b, i] - means[a, i])
            parent[b], busy[a], size[a], grouped[a] = a, False, size[a] + size[b], grouped[a] or grouped[b]
            ring[a], ring[b] = ring[b], ring[a]
            if head[a] < 0:
                head[a], tail[a] = head[b], tail[b]
            elif head[b] >= 0:
                following[tail[a]], tail[a] = head[b], tail[b]
    return pairs[:made], heights[:made]


def _with_links(left: Array, right: Array, values: Array, links: Links | None) -> tuple[Array, Array, Array]:
    same, different = (links.same, links.different) if links else np.empty((2, 0, 2), np.int32)
    forced = np.repeat([np.inf, -np.inf], [len(same), len(different)])
    return (
        np.concatenate([left, same[:, 0], different[:, 0]], dtype=np.int32),
        np.concatenate([right, same[:, 1], different[:, 1]], dtype=np.int32),
        np.concatenate([values, forced], dtype=np.float32),
    )


def _dense_groups(groups: Ints | None, count: int) -> Ints:
    """Renumber groups below ``count``, keeping -1 for none."""
    if groups is None:
        return np.full(count, -1)
    return np.where(groups < 0, -1, np.unique(groups, return_inverse=True)[1])


def link_graph(
    left: Array,
    right: Array,
    similarity: Array,
    weights: Array,
    floor: float,
    groups: Ints | None = None,
    links: Links | None = None,
) -> Tree:
    """Link weighted items by their mean similarity, down to ``floor``. A pair with no edge counts as 0.

    Two items of one group (-1 is none) never share a cluster, unless a link says so.
    """
    count, size = len(weights), weights.astype(np.float64)
    edges = _with_links(left, right, similarity * size[left] * size[right], links)
    return Tree.of(count, *_merges(*edges, size, np.empty((count, 0), np.float32), _dense_groups(groups, count), floor))


def link_vectors(
    vectors: Floats,
    weights: Array,
    neighbours: Array,
    context: Context,
    groups: Ints | None = None,
    links: Links | None = None,
) -> Tree:
    """Link items by their mean dot product, which is exact however sparse ``neighbours`` is.

    Clusters that no edge connects then look for neighbours among themselves, regardless of
    ``groups`` and ``links``, so the tree is complete; those merges rank last. ``vectors`` is overwritten.
    """
    count, size, alive = len(vectors), weights.astype(np.float64), np.arange(len(vectors))
    found_pairs, found_heights, ceiling = [np.empty((0, 2), np.int64)], [np.empty(0, np.float32)], np.inf
    while len(alive) > 1:
        left, right = unique_pairs(neighbours)
        edges = _with_links(left, right, np.zeros(len(left)), links)
        pairs, heights = _merges(*edges, size, vectors, _dense_groups(groups, len(alive)), -np.inf)
        found_pairs.append(alive[pairs])
        found_heights.append(np.minimum(heights, ceiling, dtype=np.float32))
        ceiling = float(found_heights[-1].min(initial=ceiling))
        kept = np.setdiff1d(np.arange(len(alive)), pairs[:, 0])
        alive, vectors, size, groups, links = alive[kept], vectors[kept], size[kept], None, None
        neighbours, _ = nearest(vectors, 32, context)
    return Tree.of(count, np.concatenate(found_pairs), np.concatenate(found_heights))
