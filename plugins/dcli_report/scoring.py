"""Redoes the scoring of pairs for a partition that is already made."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np

import dcli
from dcli import Context, Explanation, Floats, Ints, Items, RunOptions
from dcli.arrays import encoded, fold
from dcli.links import Link
from dcli_graph.neighbours import centred, nearest, unique_pairs

NEIGHBOURS = 16
_BLOCK = 8192


@dataclass(frozen=True)
class Scoring:
    """Pairs of positions and their scores. Of exact copies, one stands for all."""

    left: Ints
    right: Ints
    scores: Floats
    cut: float
    explain: Callable[[int, int], Explanation]
    kinds: Ints
    """A number for each item, which its exact copies share."""
    probabilities: bool
    """Whether the scores are probabilities, rather than cosines."""


def score_fields(rows: Items, links: Sequence[Link] = (), **run: Unpack[RunOptions]) -> Scoring:
    """Score rows as ``dedupe`` does."""
    result = dcli.cluster(rows, "resolve", links=links, **run)
    left, right, scores = result.pairs or (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
    explain = result.explain or (lambda _left, _right: Explanation(0, {}))
    cut = 0.5 if result.cut is None else result.cut
    return Scoring(left, right, scores, cut, explain, fold(encoded(rows.contents()))[1], probabilities=True)


def score_vectors(vectors: Floats, clusters: Ints, context: Context) -> Scoring:
    """Score neighbours by their cosine about the mean. The cut is the one that best fits the partition."""
    first, kinds = fold(row.tobytes() for row in vectors)
    units = centred(vectors[first])
    left, right = unique_pairs(nearest(units, NEIGHBOURS, context)[0])
    scores = np.empty(len(left), np.float32)
    for start in range(0, len(left), _BLOCK):
        block = slice(start, start + _BLOCK)
        scores[block] = np.einsum("ij,ij->i", units[left[block]], units[right[block]])

    def explain(one: int, other: int) -> Explanation:
        return Explanation(float(units[kinds[one]] @ units[kinds[other]]), {})

    cut = _best_cut(scores, clusters[first[left]] == clusters[first[right]])
    return Scoring(first[left], first[right], scores, cut, explain, kinds, probabilities=False)


def _best_cut(scores: Floats, together: np.typing.NDArray[np.bool_]) -> float:
    """Return the score that leaves the fewest pairs on the wrong side."""
    if not len(scores):
        return 1.0
    order = np.argsort(-scores, kind="stable")
    above = int(np.cumsum(np.append(0, np.where(together[order], 1, -1))).argmax())
    return float(scores[order[max(above - 1, 0) : above + 1]].mean())
