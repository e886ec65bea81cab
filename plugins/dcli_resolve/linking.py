"""From matching pairs to clusters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from dcli import Ints, Links
from dcli.arrays import renumber
from dcli.links import components
from dcli_graph.agglomerate import Tree, link_graph
from dcli_graph.kernels import Array, inner_kernel
from dcli_resolve.candidates import CANDIDATES
from dcli_resolve.model import sigmoid

Judge: TypeAlias = Callable[[Array, Array], Array]
LARGE = CANDIDATES // 2
"""In a cluster of more rows than this, not every pair can have been a candidate."""
_DRAWS = 12
_ROUNDS = 12


@dataclass(frozen=True)
class Linker:
    """Average linkage within the limits of ``groups`` and ``links``.

    Two clusters merge when about a quarter of the pairs between them match: many true pairs share too
    few fields to be recognised, while one row that resembles two groups is too little to join them.
    Two large clusters need half, as each is good evidence of being a thing of its own.
    """

    count: int
    groups: Ints | None
    links: Links
    seed: int
    link: Callable[..., Tree]

    def __call__(self, left: Array, right: Array, odds: Array, threshold: float, judge: Judge) -> Ints:
        """Return labels, given the candidates' log-odds and a way to ``judge`` any other pair."""
        strong, labels = np.flatnonzero(odds >= _logit(threshold)), components(self.count, self.links.same)
        labels = self._merge(labels, left[strong], right[strong], _likeness(odds[strong]), threshold / 2)
        return self.grow(labels, left, right, odds, threshold, judge)

    def grow(self, labels: Ints, left: Array, right: Array, odds: Array, threshold: float, judge: Judge) -> Ints:
        """Merge large clusters further. Between them most pairs were never candidates, so a sample stands for them."""
        strong, sizes = odds >= _logit(threshold), np.bincount(labels)
        reach = components(len(sizes), np.column_stack([labels[left[strong]], labels[right[strong]]]))
        most = np.bincount(reach, sizes)[reach]
        rows = np.flatnonzero((most > np.maximum(sizes, LARGE))[labels]).astype(np.int32)
        part, place = self._within(rows)
        kept = np.flatnonzero(place[left] >= 0)
        kept = kept[place[right[kept]] >= 0]
        ends = place[left[kept]], place[right[kept]]
        grown = part._rounds(
            renumber(labels[rows]), *ends, strong[kept], threshold, lambda a, b: judge(rows[a], rows[b])
        )
        return _relabelled(labels, rows, grown)

    def _rounds(self, labels: Ints, left: Array, right: Array, strong: Array, threshold: float, judge: Judge) -> Ints:
        floor, rng, grown = threshold / 2, np.random.default_rng(self.seed), np.ones(self.count, bool)
        for _ in range(_ROUNDS):
            apart, sizes = labels[left] != labels[right], np.bincount(labels)
            left, right, strong = left[apart], right[apart], strong[apart]
            a, b = labels[left], labels[right]
            open_ = (sizes[a] + sizes[b] > LARGE) & (grown[left] | grown[right])
            keys = (np.minimum(a, b) * self.count + np.maximum(a, b))[open_]
            hopeful, hits = np.unique(keys[strong[open_]], return_counts=True)
            keys.sort()
            seen = np.searchsorted(keys, hopeful, "right") - np.searchsorted(keys, hopeful)
            a, b = np.divmod(hopeful, self.count)
            demand = np.minimum(np.sqrt(np.minimum(sizes[a], sizes[b])), 2)
            # The candidates are the likeliest pairs. If too few of them match, so do too few of all.
            a, b, demand = (part[hits >= seen * floor * demand] for part in (a, b, demand))
            if not len(a):
                break
            members = np.argsort(labels, kind="stable")
            x, y = (_draw(members, sizes, clusters, rng) for clusters in (a, b))
            drawn = judge(x.ravel(), y.ravel()).reshape(x.shape)
            total = (sigmoid(drawn) * (drawn >= _logit(threshold))).mean(axis=1) * sizes[a] * sizes[b] / demand
            before, labels = sizes[labels], self._merge(labels, x[:, 0], y[:, 0], total, floor)
            grown = np.bincount(labels)[labels] > before
        return labels

    def _within(self, rows: Array) -> tuple[Linker, Array]:
        """Return a linker for some whole clusters, and each row's place among their ``rows``, or -1."""
        place = np.full(self.count, -1)
        place[rows] = np.arange(len(rows))
        different = place[self.links.different]
        links = Links(different[:0], different[(different >= 0).all(axis=1)])
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, count=len(rows), groups=groups, links=links), place

    def _merge(self, labels: Ints, left: Array, right: Array, total: Array, floor: float) -> Ints:
        """Link whole clusters, given pairs of their rows and the similarity that each pair stands for."""
        if not len(left):
            return renumber(labels)
        touched = np.zeros(self.count, bool)
        touched[labels[left]] = touched[labels[right]] = True
        rows = np.flatnonzero(touched[labels])
        rows = rows[np.argsort(labels[rows], kind="stable")]
        part, place = self._within(rows)
        links = replace(part.links, same=chains(labels[rows]))
        tree = self.link(place[left], place[right], total, np.ones(len(rows)), floor, part.groups, links)
        return _relabelled(labels, rows, tree.cut(floor))


def chains(labels: Ints) -> Ints:
    """Return pairs of places that chain each cluster together, given sorted labels."""
    starts = np.flatnonzero(np.diff(labels) == 0)
    return np.column_stack([starts, starts + 1])


def _relabelled(labels: Ints, rows: Array, new: Ints) -> Ints:
    merged = labels.copy()
    merged[rows] = labels.max() + 1 + new
    return renumber(merged)


def _logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def _likeness(odds: Array) -> Array:
    """Return probabilities, nudged so that those which round to 1 keep their order."""
    likeness: Array = sigmoid(odds) + np.maximum(odds, 0) / 1000
    return likeness


def _draw(members: Array, sizes: Ints, clusters: Ints, rng: np.random.Generator) -> Array:
    """Draw members of each cluster, evenly spread from a random start."""
    size = sizes[clusters, None]
    places = rng.random(size.shape) * size + np.arange(_DRAWS) * np.maximum(size / _DRAWS, 1)
    drawn: Array = members[(np.cumsum(sizes) - sizes)[clusters, None] + places.astype(np.int64) % size]
    return drawn


def join(labels: Ints, links: Links, known: Ints | None) -> Ints:
    """Merge the whole clusters of rows that a person called the same, unless both are known or an answer forbids it."""
    same, different = labels[links.same], labels[links.different]
    groups = np.full(labels.max() + 1, -1)
    if known is not None:
        groups[labels[known >= 0]] = 0
    ones = np.ones(len(groups))
    return link_graph(same[:, 0], same[:, 1], np.ones(len(same)), ones, 0.0, groups, Links(same[:0], different)).cut(0)[
        labels
    ]


@inner_kernel
def _tally(labels: Array, left: Array, right: Array, odds: Array, tallies: Array) -> None:
    """Keep, for each row, its best log-odds outside its cluster and inside, and their sum and count inside."""
    for pair in range(len(left)):
        inside = int(labels[left[pair]] == labels[right[pair]])
        for row in (left[pair], right[pair]):
            tallies[row, inside] = max(tallies[row, inside], odds[pair])
            tallies[row, 2] += inside * min(odds[pair], 12)
            tallies[row, 3] += inside


def membership(labels: Ints, weights: Ints, left: Array, right: Array, odds: Array, ranked: bool) -> Array:
    """Return how sure each row's place is: that it belongs with its cluster, and with no row outside it.

    Log-odds are tempered, as a model trained on its own answers is too sure of them. Being alone is
    doubtful where few rows are, and a cluster's weakest row casts doubt on the rest. If ``ranked``, even weak
    pairs match and the best one wins, so what counts is its lead over the next.
    """
    tallies = np.tile(np.array([-30, -30, 0, 0], np.float32), (len(labels), 1))
    _tally(labels, left, right, odds, tallies)
    outside, inside, total, count = tallies.T
    alone = np.bincount(labels, weights)[labels] == 1
    belongs = np.where(count > 0, (sigmoid(inside / 2.5) + sigmoid(total / np.maximum(count, 1) / 2.5)) / 2, 1)
    belongs[alone] = ((alone.sum() + 1) / (len(labels) + 1)) ** 0.3
    own = belongs * sigmoid(((1 if ranked else 0.3) * np.maximum(inside, 0) - outside) / 2.5)
    weakest = np.ones(labels.max() + 1, np.float32)
    np.minimum.at(weakest, labels, own.astype(np.float32))
    scores: Array = (own + weakest[labels]) / 2
    return scores
