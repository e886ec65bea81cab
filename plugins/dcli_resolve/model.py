"""From a pair's evidence to the probability that it is a match.

Before any learning that is a matter of `similarity` alone. The weights that training adds say how
much more each field's agreement and disagreement count.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli_graph.kernels import Array, inner_kernel
from dcli_resolve.compare import (
    AGREED,
    CLASH,
    EXTRA,
    FLAGS,
    NEAR_CODE,
    NUMBERS_DIFFER,
    OPPOSED,
    OTHER_NAME,
    OTHER_VALUE,
    SCALE,
    SWAP,
    UNEQUAL,
)

# These are amounts of information, in units of what it takes to single out one row.
_DOUBT = 0.2
"""Counts against every pair, so that agreeing on next to nothing is not a match."""
_CLASH = 1.0
VETO = 6.0
_CODE = 1.5
"""A rare code is made to name one thing, so it outweighs the prose around it."""

DIFFERING, CLASHING, RENAMING, VARYING, DISCOUNT = COSTS = range(5)
"""The rows of ``costs``, by field: what a plain difference, a clash, another name and another value add.

The last is the share that is ignored.
"""

_SLOPE = 16
"""Log-odds per unit of similarity before training."""
_PER_FIELD = 5


@inner_kernel
def _field_terms(evidence: Array, pair: int, field: int, costs: Array) -> tuple[float, float, float]:
    """Return what a field says for and against a pair, and how far its two values are at odds, from 0 to 1."""
    agreed, opposed = evidence[pair, field, AGREED] / SCALE, evidence[pair, field, OPPOSED] / SCALE
    at_odds, share = opposed / (opposed + agreed + 0.02), 1 - costs[DISCOUNT, field]
    against = share * (opposed + evidence[pair, field, EXTRA] / SCALE + costs[DIFFERING, field] * at_odds**4)
    against += costs[RENAMING, field] * (evidence[pair, field, FLAGS] & OTHER_NAME > 0)
    against += costs[VARYING, field] * (evidence[pair, field, FLAGS] & OTHER_VALUE > 0)
    agreed *= share
    if evidence[pair, field, FLAGS] & CLASH:
        return agreed / 2, against + agreed / 2 + _CLASH + costs[CLASHING, field], at_odds
    if evidence[pair, field, FLAGS] & SWAP:
        return agreed / 2, against + agreed / 2 + _CLASH, at_odds
    return agreed + _CODE * (evidence[pair, field, FLAGS] // NEAR_CODE) / 2, against, at_odds


@inner_kernel
def _features(evidence: Array, costs: Array, out: Array) -> None:
    """Write each pair's similarity and, if there is room, its features by field. More is always likelier."""
    for pair in range(len(evidence)):
        agreed, against = 0.0, _DOUBT
        for field in range(evidence.shape[1]):
            pro, contra, at_odds = _field_terms(evidence, pair, field, costs)
            agreed, against = agreed + pro, against + contra
            if out.shape[1] > 1:
                at, flags = 1 + field * _PER_FIELD, evidence[pair, field, FLAGS]
                out[pair, at] = 2 * pro
                out[pair, at + 1] = -2 * at_odds
                out[pair, at + 2] = -2 * evidence[pair, field, EXTRA] / SCALE
                out[pair, at + 3] = -0.5 * (flags & UNEQUAL > 0)
                out[pair, at + 4] = -1.0 * (flags & NUMBERS_DIFFER > 0)
        out[pair, 0] = agreed / (agreed + against)


def features(evidence: Array, costs: Array, by_field: bool = True) -> Array:
    out = np.empty((len(evidence), 1 + by_field * _PER_FIELD * evidence.shape[1]), np.float32)
    _features(evidence, costs, out)
    return out


def similarity(evidence: Array, costs: Array | None = None) -> Array:
    """Return the share of each pair's information on which it agrees."""
    if costs is None:
        costs = np.zeros((len(COSTS), evidence.shape[1]))
    return features(evidence, costs, by_field=False)[:, 0]


def sigmoid(log_odds: Array) -> Array:
    probability: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return probability


@dataclass(frozen=True)
class Model:
    """Log-odds of a match: ``bias`` plus ``weights`` times the features."""

    bias: float
    weights: Array
    costs: Array

    @classmethod
    def at(cls, cut: float, costs: Array) -> Model:
        """Return the model that calls a pair a match above a similarity."""
        return cls(-_SLOPE * cut, np.array([_SLOPE] + [0] * _PER_FIELD * costs.shape[1], np.float32), costs)

    def log_odds(self, evidence: Array) -> Array:
        by_field = bool(self.weights[1:].any())
        blocks = (features(evidence[i : i + 4096], self.costs, by_field) for i in range(0, len(evidence) or 1, 4096))
        # Unlike a BLAS product, this gives a pair the same sum wherever it stands.
        return np.concatenate([np.einsum("ij,j->i", b, self.weights[: b.shape[1]]) + self.bias for b in blocks])

    def contributions(self, evidence: Array) -> Array:
        """Split one pair's log-odds among its fields, up to a remainder that belongs to none of them."""
        row = features(evidence, self.costs)[0]
        pro, contra, _ = np.array(
            [_field_terms(evidence, 0, field, self.costs) for field in range(evidence.shape[1])]
        ).T
        neutral = np.clip(-self.bias / max(self.weights[0], 1e-6), 0, 1)
        shared = self.weights[0] * (pro * (1 - neutral) - contra * neutral) / (pro.sum() + contra.sum() + _DOUBT)
        parts: Array = shared + (row[1:] * self.weights[1:]).reshape(-1, _PER_FIELD).sum(axis=1)
        return parts
