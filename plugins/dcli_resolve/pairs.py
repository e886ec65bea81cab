"""Pairs of rows, with their evidence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dcli import Context, Floats
from dcli_graph.kernels import Array, in_chunks
from dcli_resolve.compare import AGREED, OPPOSED, SCALE
from dcli_resolve.distinct import Distinct
from dcli_resolve.engine import Corpus
from dcli_resolve.model import similarity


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

    @classmethod
    def joined(cls, parts: Iterable[Pairs]) -> Pairs:
        return cls(*map(np.concatenate, zip(*((part.left, part.right, part.evidence) for part in parts), strict=True)))

    def where(self, kept: Array) -> Pairs:
        return Pairs(self.left[kept], self.right[kept], self.evidence[kept])

    def lacking(self, left: Array, right: Array) -> tuple[Array, Array]:
        """Return those of some distinct pairs, each with its lower row first, that are not among these."""
        near = np.isin(self.left, left, kind="table")
        had = self.left[near].astype(np.int64) << 32 | self.right[near]
        new = np.isin(left.astype(np.int64) << 32 | right, had, assume_unique=True, invert=True)
        return left[new], right[new]


def weigh(comparer: Comparer, left: Array, right: Array, hopeless: float, context: Context) -> Pairs:
    """Compare pairs, and keep those whose similarity is above ``hopeless``."""

    def part(start: int, stop: int) -> Pairs:
        evidence = comparer(left[start:stop], right[start:stop])
        return Pairs(left[start:stop], right[start:stop], evidence).where(similarity(evidence) > hopeless)

    return Pairs.joined(in_chunks(part, len(left), comparer.corpus.batch, context, "Comparing"))
