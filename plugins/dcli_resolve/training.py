"""Learns the pair model: from the data alone, and then from a person's answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from dcli import Ints
from dcli.links import components
from dcli_graph.kernels import Array
from dcli_resolve.distinct import Distinct
from dcli_resolve.linking import Linker
from dcli_resolve.model import Model, features, sigmoid
from dcli_resolve.pairs import Comparer, Pairs

_ROUNDS = 2
_SAMPLE = 20_000
_ENOUGH = 12 * _SAMPLE
"""Pairs. No pair is sampled more than about ten times as readily as another, so more would make no better sample."""


def _fit(prior: Model, start: Model, evidence: Array, matches: Array, counts: Array, give: float) -> Model:
    """Logistic regression with no weight below zero, pulled towards ``prior``.

    Each field's weights have a prior variance of 1; the bias and the similarity's weight have ``give``.
    """
    design = np.column_stack([np.ones(len(evidence), np.float32), features(evidence, prior.costs)])
    mean, point = np.array([prior.bias, *prior.weights]), np.array([start.bias, *start.weights])
    stiffness = np.array([1 / give] * 2 + [1] * (len(mean) - 2))

    def loss(point: Array) -> tuple[float, Array]:
        odds = design @ point.astype(np.float32)
        misfit = counts @ (np.log1p(np.exp(-np.abs(odds))) + np.maximum(odds, 0) - matches * odds)
        return float(misfit + stiffness @ (point - mean) ** 2 / 2), sigmoid(odds)

    with threadpool_limits(1, "blas"):  # So that sums do not depend on the number of threads.
        value, fitted = loss(point)
        for _ in range(8):  # Newton's method, on the weights that are not held at zero.
            slope = design.T @ (counts * (matches - fitted)) - stiffness * (point - mean)
            free = (point > 0) | (slope > 0) | (np.arange(len(point)) == 0)
            scaled = design * np.sqrt(counts * fitted * (1 - fitted))[:, None]
            step = np.zeros(len(point))
            step[free] = np.linalg.solve((scaled.T @ scaled + np.diag(stiffness))[np.ix_(free, free)], slope[free])
            for length in (1, 0.5, 0.2, 0.05, 0):
                trial = point + length * step
                trial[1:] = np.maximum(trial[1:], 0)
                if (result := loss(trial))[0] <= value:
                    break
            point, gain, (value, fitted) = trial, value - result[0], result
            if gain < 0.003 * value:
                break
    return replace(prior, bias=float(point[0]), weights=point[1:].astype(np.float32))


def _both_clean(left: Array, right: Array, groups: Ints | None) -> Array:
    """Mark the pairs between clean sources.

    If one looks like a match and is none, a better partner took its place, which says nothing about the weights.
    """
    return np.zeros(len(left), bool) if groups is None else (groups[left] >= 0) & (groups[right] >= 0)


def _enough(pairs: Pairs, judge: Callable[..., Array], count: int, rng: np.random.Generator) -> Pairs:
    """Of very many pairs, keep those of some whole groups of matching rows, but of none that could sway the draw."""
    if len(pairs.left) < 2 * _ENOUGH:
        return pairs
    strong = judge(pairs.left, pairs.right, pairs.evidence) > 0
    groups = components(count, np.column_stack([pairs.left[strong], pairs.right[strong]]))[pairs.left]
    sizes = np.bincount(groups, minlength=count)
    ordinary = sizes <= _ENOUGH / 10
    if (total := sizes[ordinary].sum()) < _ENOUGH:
        return pairs
    return pairs.where(np.flatnonzero((ordinary & (rng.random(count, np.float32) < _ENOUGH / total))[groups]))


def self_train(prior: Model, pairs: Pairs, judge_by: Callable[[Model], Callable[..., Array]], link: Linker) -> Model:
    """Refit the model to the clusters that it gives.

    Clusters know more than the pairs that made them: they hold matches that no single pair showed,
    and leave out look-alikes. Doubtful pairs are sampled most, and weighted back.
    """
    model, rng = prior, np.random.default_rng(link.seed)
    pairs = _enough(pairs, judge_by(prior), link.count, rng)
    for _ in range(_ROUNDS):
        odds = judge_by(model)(pairs.left, pairs.right, pairs.evidence)
        labels, probability = link(pairs.left, pairs.right, odds, 0.5, judge_by(model)), sigmoid(odds)
        matches = labels[pairs.left] == labels[pairs.right]
        chance = 4 * probability * (1 - probability) + (matches != (probability > 0.5)) + np.float32(0.1)
        refused = np.flatnonzero(~matches & (odds > 0))
        chance[refused[_both_clean(pairs.left[refused], pairs.right[refused], link.groups)]] = 0
        chance = np.minimum(1, chance * np.float32(_SAMPLE / max(chance.sum(), 1)))
        drawn = np.flatnonzero(rng.random(len(chance), np.float32) < chance)
        model = _fit(prior, model, pairs.evidence[drawn], matches[drawn].astype(np.float32), 1 / chance[drawn], 10)
    return model


def take_answers(model: Model, comparer: Comparer, rows: Distinct, groups: Ints | None) -> Model:
    """Move the cut and the weights as far as the answered pairs warrant."""
    links = rows.links
    left, right = np.ascontiguousarray(np.concatenate([links.same, links.different]).T, np.int32)
    matches, evidence = np.arange(len(left)) < len(links.same), comparer(left, right)
    telling = matches | (model.log_odds(evidence) < 0) | ~_both_clean(left, right, groups)
    telling &= rows.content[left] != rows.content[right]  # No weights could tell copies apart.
    return _fit(model, model, evidence, matches.astype(np.float32), telling.astype(np.float32), 1)
