"""The candidate pairs, with their evidence."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Context, Floats
from dcli_graph.kernels import Array, in_chunks, kernel
from dcli_graph.neighbours import nearest, unique_pairs
from dcli_resolve.compare import AGREED, OPPOSED, SCALE
from dcli_resolve.distinct import Distinct
from dcli_resolve.engine import Corpus
from dcli_resolve.model import similarity

CANDIDATES = 16


@dataclass(frozen=True)
class Comparer:
    """Gives the evidence for any pair. The cosine of ``vectors``, if there are any, is one more field."""

    corpus: Corpus
    count: int
    vectors: Floats | None = None

    @classmethod
    def of(cls, corpus: Corpus, rows: Distinct) -> Comparer:
        """Weigh words by their rarity, unless the rows are mostly one entity, whose own words are not rare."""
        count = len(rows.first)
        left, right = np.random.default_rng(0).integers(count, size=(2, 256), dtype=np.int32)
        opposed = corpus.compare(left, right)[:, :, OPPOSED].sum(axis=1) / SCALE
        if count > 10 and np.median(opposed[left != right]) < 0.15:
            flat = corpus.unweighted()
            if np.median(similarity(flat.compare(left, right))) > 0.5:
                corpus = flat
        return cls(corpus, count, rows.vectors)

    def __call__(self, left: Array, right: Array) -> Array:
        evidence = self.corpus.compare(left, right)
        if self.vectors is None:
            return evidence
        share = np.clip(np.einsum("ij,ij->i", self.vectors[left], self.vectors[right]), 0, 1) ** 1.5
        meaning = np.zeros((len(left), 1, 4), np.uint8)
        meaning[:, 0, AGREED], meaning[:, 0, OPPOSED] = SCALE * share, SCALE * (1 - share)
        return np.concatenate([evidence, meaning], axis=1)


@dataclass(frozen=True)
class Pairs:
    left: Array
    right: Array
    evidence: Array

    def where(self, kept: Array) -> Pairs:
        return Pairs(self.left[kept], self.right[kept], self.evidence[kept])


def _candidates(comparer: Comparer, sources: Array, rows: Array, context: Context) -> tuple[Array, Array]:
    budget = min(4000, max(300, 8_000_000 // len(sources)))
    k = CANDIDATES if len(sources) < 15_000 else CANDIDATES // 2  # A small file can afford to look further.
    found = comparer.corpus.search(sources, rows, k, budget, context)
    if len(rows) < len(sources):
        some, found = found, np.full((len(sources), k), -1, np.int32)
        found[rows] = some
    if comparer.vectors is not None:
        found = np.hstack([found, nearest(comparer.vectors, CANDIDATES // 4, context)[0]])
    return unique_pairs(found)


def find_pairs(comparer: Comparer, sources: Array | None, rows: Array, context: Context) -> Pairs:
    """Compare each of ``rows`` with its candidates, and keep the pairs that are not hopeless."""
    hopeless = 0.18 if sources is None else 0.12  # Between sources, even a weak best partner may be right.
    sources = np.zeros(comparer.count, np.int64) if sources is None else sources
    left, right = _candidates(comparer, sources, rows, context)

    def weigh(start: int, stop: int) -> Pairs:
        evidence = comparer(left[start:stop], right[start:stop])
        return Pairs(left[start:stop], right[start:stop], evidence).where(similarity(evidence) > hopeless)

    parts = list(in_chunks(weigh, len(left), comparer.corpus.batch, context, "Comparing"))
    return Pairs(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("left", "right", "evidence")))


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
