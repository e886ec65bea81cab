"""Chooses what to ask a person: the pairs whose answer is expected to mend the most."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dcli import Floats, Ints, Links
from dcli.arrays import codes, renumber
from dcli.links import components
from dcli_graph.agglomerate import link_graph
from dcli_graph.kernels import Array
from dcli_report.scoring import Scoring

_COSINE_WIDTH = 0.05  # A cosine this far from the cut changes the odds of a match by a factor of e.
_RIVAL_DOUBT = 0.1  # Clusters that compete for a source seldom prove to be one, however alike they look.
_LEAST_DOUBT = 1e-3  # A pair that is surer than this is not worth anyone's time.


@dataclass(frozen=True)
class Question:
    """Are the items at these two positions the same?"""

    left: int
    right: int
    together: bool
    """True for a doubtful merge, and False for a near miss."""
    pairs: int
    """How many pairs of items would part, or join, if the partition is wrong here."""
    doubt: float
    """A rough chance that it is wrong."""


@dataclass(frozen=True)
class _Graph:
    """The scored pairs as edges between nodes, each of which is a cluster's copies of one item."""

    items: Ints
    weights: Ints
    clusters: Ints
    ends: Ints
    scores: Floats


@dataclass(frozen=True)
class _Joins:
    """Pairs of groups of nodes: a node of each, the mean score between the groups, and their number of pairs."""

    ends: Ints
    scores: Array
    pairs: Array


def questions(
    clusters: Ints,
    scoring: Scoring,
    sources: Sequence[str | None] | None = None,
    answered: Links | None = None,
    limit: int = 200,
) -> list[Question]:
    """Return the most doubtful merges and the nearest misses, in the order of ``doubt`` times the root of ``pairs``.

    Size counts by its root because large groups have had many scores to confirm them.
    A cluster is asked about at most once, across its weakest join, and so is a pair of clusters.
    ``sources`` gives each item's source or table. What ``answered`` settles is left out.
    """
    clusters = renumber(clusters)
    graph, nodes = _graph(clusters, scoring)
    known = (answered or Links(*np.empty((2, 0, 2), np.int64))).moved(nodes)
    inside = graph.clusters[graph.ends[:, 0]] == graph.clusters[graph.ends[:, 1]]
    merges = _weakest_joins(graph, inside, known.same, scoring, limit)
    misses = _joins(graph, graph.clusters, ~inside, scoring)

    ends, scores, pairs = (np.concatenate([vars(merges)[key], vars(misses)[key]]) for key in vars(merges))
    together = np.arange(len(ends)) < len(merges.ends)
    match = _chance_of_match(scores, scoring)
    doubt = np.where(together, 1 - match, match)
    if sources is not None:
        doubt[~together] *= np.where(_rivals(graph.clusters[misses.ends], clusters, codes(sources)), _RIVAL_DOUBT, 1)
    settled = np.isin(_keys(graph.clusters[ends]), _keys(graph.clusters[known.different]))
    settled |= np.isin(_keys(ends), _keys(known.same))
    open_ = np.flatnonzero(~settled & (doubt >= _LEAST_DOUBT))
    best = open_[np.argsort(-(doubt * np.sqrt(pairs))[open_], kind="stable")[:limit]]
    shown = zip(best, np.sort(graph.items[ends[best]]).tolist(), strict=True)
    return [Question(left, right, bool(together[i]), int(pairs[i]), float(doubt[i])) for i, (left, right) in shown]


def _chance_of_match(scores: Array, scoring: Scoring) -> Array:
    """Turn scores into chances. A model that learnt from its own clusters is too sure, so its log-odds are halved."""
    if scoring.probabilities:
        pro, contra = np.sqrt(scores.clip(0, 1)), np.sqrt(1 - scores.clip(0, 1))
    else:
        pro, contra = np.exp((scores - scoring.cut) / _COSINE_WIDTH), 1
    chances: Array = pro / (pro + contra)
    return chances


def _rivals(pairs: Ints, clusters: Ints, sources: Ints) -> Array:
    """Say which pairs of clusters both hold an item of a source that next to never has two in one cluster."""
    from scipy.sparse import csr_matrix

    held = csr_matrix((np.ones(len(clusters)), (clusters, sources)))
    repeats = np.bincount(sources) - held.getnnz(axis=0)
    merged = np.bincount(sources, np.bincount(clusters)[clusters] > 1)
    held = held[:, np.flatnonzero(repeats <= 0.01 * merged)]
    shared: Array = held[pairs[:, 0]].multiply(held[pairs[:, 1]]).getnnz(axis=1) > 0
    return shared


def _keys(ends: Ints) -> Ints:
    """Give each unordered pair a number."""
    keys: Ints = np.minimum(ends[:, 0], ends[:, 1]) << 32 | np.maximum(ends[:, 0], ends[:, 1])
    return keys


def _graph(clusters: Ints, scoring: Scoring) -> tuple[_Graph, Ints]:
    """Return the graph, and each item's node in it."""
    _, items, nodes = np.unique(scoring.kinds << 32 | clusters, return_index=True, return_inverse=True)
    ends = np.column_stack([nodes[scoring.left], nodes[scoring.right]])
    kept = np.unique(_keys(ends), return_index=True)[1]
    kept = kept[ends[kept, 0] != ends[kept, 1]]
    return _Graph(items, np.bincount(nodes), clusters[items], ends[kept], scoring.scores[kept]), nodes


def _joins(graph: _Graph, groups: Ints, chosen: Array, scoring: Scoring) -> _Joins:
    """Sum up the chosen edges by the pair of groups that they connect. Each pair is shown by its best edge."""
    order = np.flatnonzero(chosen)[np.argsort(-graph.scores[chosen], kind="stable")]
    ends, scores = graph.ends[order], graph.scores[order]
    _, best, join = np.unique(_keys(groups[ends]), return_index=True, return_inverse=True)
    scored = graph.weights[ends].prod(axis=1)
    pairs = np.bincount(groups, graph.weights)[groups[ends[best]]].prod(axis=1)
    # A pair that was not worth scoring has no chance of matching, but its cosine is simply unknown.
    means = np.bincount(join, scores * scored) / (pairs if scoring.probabilities else np.bincount(join, scored))
    return _Joins(ends[best], means, pairs)


def _weakest_joins(graph: _Graph, inside: Array, same: Ints, scoring: Scoring, limit: int) -> _Joins:
    """Build each cluster again by average linkage, and return its last merge."""
    count = len(graph.items)
    forced = Links(same[graph.clusters[same[:, 0]] == graph.clusters[same[:, 1]]], same[:0])
    left, right = graph.ends[inside].T
    tree = link_graph(left, right, graph.scores[inside], graph.weights, -1.0, links=forced)
    parts = components(count, tree.pairs)
    loose = _loose_parts(graph, parts, scoring, limit)

    owners = graph.clusters[tree.pairs[:, 0]]
    last = len(owners) - 1 - np.unique(owners[::-1], return_index=True)[1]
    last = last[np.isfinite(tree.heights[last]) & ~np.isin(owners[last], graph.clusters[loose.ends[:, 0]])]
    halves = components(count, np.delete(tree.pairs, last, axis=0))
    weak = _joins(graph, halves, inside & (halves[graph.ends[:, 0]] != halves[graph.ends[:, 1]]), scoring)
    return _Joins(*(np.concatenate([vars(loose)[key], vars(weak)[key]]) for key in vars(weak)))


def _loose_parts(graph: _Graph, parts: Ints, scoring: Scoring, limit: int) -> _Joins:
    """Where no scored pair holds a cluster together, score a pair across its two largest parts."""
    sizes = np.bincount(parts, graph.weights)
    roots = np.flatnonzero(sizes)
    roots = roots[np.lexsort((-sizes[roots], graph.clusters[roots]))]
    owners = graph.clusters[roots]
    largest = np.flatnonzero((np.diff(owners, prepend=-1) != 0) & (np.diff(owners, append=-1) == 0))
    ends = np.column_stack([roots[largest], roots[largest + 1]])
    ends = ends[np.argsort(-sizes[ends].prod(axis=1), kind="stable")[: 10 * limit]]
    scores = np.array([scoring.explain(left, right).score for left, right in graph.items[ends].tolist()])
    return _Joins(ends, scores, sizes[ends].prod(axis=1))
