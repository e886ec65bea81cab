"""Average linkage on the workers. No merge crosses a connected component, so each task takes some whole ones."""

from __future__ import annotations

import numpy as np

from dcli import Ints, Links
from dcli.links import components
from dcli_dask.cluster import Cluster
from dcli_graph.agglomerate import Tree, link_graph
from dcli_graph.kernels import Array


def _by_task(tasks: Ints, count: int) -> list[Ints]:
    """List the positions that each task has, in their order."""
    return np.split(np.argsort(tasks, kind="stable"), np.cumsum(np.bincount(tasks, minlength=count))[:-1])


def _link(nodes: Ints, ends: list[Ints], similarity: Array, weights: Array, floor: float, groups: Ints | None) -> Tree:
    """Link some components. Their nodes keep their order, so ties fall as they do in the whole graph."""
    edges, same, different = (np.searchsorted(nodes, pairs) for pairs in ends)
    tree = link_graph(edges[:, 0], edges[:, 1], similarity, weights, floor, groups, Links(same, different))
    return Tree(tree.count, nodes[tree.pairs], tree.heights)


def link_components(
    cluster: Cluster,
    task_edges: int,
    left: Array,
    right: Array,
    similarity: Array,
    weights: Array,
    floor: float,
    groups: Ints | None,
    links: Links,
) -> Tree:
    """Return the merges that `link_graph` makes."""
    ends = [np.column_stack([left, right]), links.same, links.different]
    edges = np.concatenate(ends)
    roots, linked = components(len(weights), edges), np.unique(edges)
    sizes = np.bincount(roots[edges[:, 0]], minlength=len(weights))
    task = np.unique(np.cumsum(sizes) // task_edges, return_inverse=True)[1][roots]
    shares = (_by_task(task[nodes], task.max() + 1) for nodes in (linked, *(pairs[:, 0] for pairs in ends)))
    tasks = (
        cluster.deal(
            _link,
            nodes=linked[nodes],
            ends=[pairs[share] for pairs, share in zip(ends, own, strict=True)],
            similarity=similarity[own[0]],
            weights=weights[linked[nodes]],
            floor=floor,
            groups=None if groups is None else groups[linked[nodes]],
        )
        for nodes, *own in zip(*shares, strict=True)
    )
    trees = list(cluster.results(tasks))
    return Tree.of(len(weights), np.concatenate([t.pairs for t in trees]), np.concatenate([t.heights for t in trees]))
