"""Decides which candidates are compared. In a large file most are hopeless, and a sample shows which."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array
from dcli_graph.neighbours import nearest, unique_pairs
from dcli_resolve.candidates import CANDIDATES
from dcli_resolve.cut import LOWEST, first_cut
from dcli_resolve.model import similarity
from dcli_resolve.pairs import Comparer, Pairs, weigh

_LARGE = 15_000
_LEAST_SAMPLE = 2000


@dataclass(frozen=True)
class Skipped:
    """The evidence of a sample of the pairs that were not compared. Each stands for about ``weight`` of them."""

    evidence: Array
    weight: int

    def similarities(self, costs: Array) -> Array:
        return np.repeat(similarity(self.evidence, costs), self.weight)


def _floor(overlap: Array, evidence: Array, costs: Array) -> float:
    """Return the highest overlap below which next to nothing is lost.

    Likely matches must be at most a five-hundredth as common there as among all pairs. Training accepts more, so pairs
    that reach the lowest cut, or else the best twentieth, must be at most a tenth as common.
    """
    order = np.argsort(overlap, kind="stable")
    plain, alike = similarity(evidence)[order], similarity(evidence, costs)[order]
    likely = np.cumsum(alike >= first_cut(alike))
    possible = 1 + np.cumsum(plain >= min(LOWEST, np.quantile(plain, 0.95)))
    skipped = np.arange(len(order)) / len(order)
    safe = (500 * likely <= skipped * likely[-1]) & (10 * possible <= skipped * possible[-1])
    return float(overlap[order[safe]].max(initial=0))


@dataclass(frozen=True)
class Shortlist:
    """The candidates of some rows."""

    comparer: Comparer
    rows: Array
    found: Array
    hopeless: float
    context: Context

    @classmethod
    def of(cls, comparer: Comparer, sources: Array | None, rows: Array, context: Context) -> Shortlist:
        # A small file can afford to look further.
        budget = min(4000, max(80, 8_000_000 // comparer.count))
        k = CANDIDATES if comparer.count < _LARGE else CANDIDATES // 2
        found = comparer.corpus.search(np.array([] if sources is None else sources, np.int32), rows, k, budget, context)
        hopeless = 0.18 if sources is None else 0.12  # Between sources, even a weak best partner may be right.
        return cls(comparer, rows, found, hopeless, context)

    def _screen(self, costs: Array) -> tuple[float, Skipped]:
        """Return the least overlap that is worth comparing, and what a sample says of the candidates below it."""
        step = min(len(self.rows) // _LEAST_SAMPLE, 100) if len(self.rows) >= _LARGE else 0
        sampled = slice(None, None, step) if step else slice(0)
        found = self.found[sampled]
        places = np.nonzero(found["row"] >= 0)
        left, right, overlap = self.rows[sampled][places[0]], found["row"][places], found["overlap"][places]
        evidence = weigh(self.comparer, left.astype(np.int32), right, -1, self.context).evidence
        floor = _floor(overlap, evidence, costs) if len(overlap) else 0
        return floor, Skipped(evidence[(overlap < floor) & (similarity(evidence) > self.hopeless)], step)

    def _others(self, floor: float) -> Array:
        others = np.full((self.comparer.count, self.found.shape[1]), -1, np.int32)
        others[self.rows] = np.where(self.found["overlap"] >= floor, self.found["row"], -1)
        return others

    def promising(self, costs: Array) -> tuple[Pairs, Skipped]:
        """Compare the candidates that are worth it under these ``costs``, and the neighbours by vector."""
        floor, skipped = self._screen(costs)
        others = self._others(floor)
        if self.comparer.vectors is not None:
            others = np.hstack([others, nearest(self.comparer.vectors, CANDIDATES // 4, self.context)[0]])
        return weigh(self.comparer, *unique_pairs(others), self.hopeless, self.context), skipped

    def completed(self, pairs: Pairs) -> Pairs:
        """Add the candidates that ``pairs`` lacks."""
        left, right = pairs.lacking(*unique_pairs(self._others(0)))
        return Pairs.joined([pairs, weigh(self.comparer, left, right, self.hopeless, self.context)])
