"""What the data show before any training: which numbers must agree, which sources are clean, and the cut."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Ints
from dcli_graph.kernels import Array
from dcli_graph.sources import Rule, clean_groups
from dcli_resolve.compare import NUMBERS_DIFFER
from dcli_resolve.cut import first_cut, linking_cut
from dcli_resolve.distinct import Distinct
from dcli_resolve.headers import header_costs, homes, trust_in_names
from dcli_resolve.model import CLASHING, DIFFERING, RENAMING, VETO, Model, similarity
from dcli_resolve.pairs import Pairs
from dcli_resolve.rivals import rivals
from dcli_resolve.shortlist import Shortlist

_NUMBER_COST = 1.5


@dataclass(frozen=True)
class Start:
    model: Model
    cut: float
    pairs: Pairs
    """The pairs that the sources allow."""
    groups: Ints | None
    """Each row's source if that is clean, else -1."""
    recurring: Array
    """Marks rows of a clean source that has others like them, as a journal has editorials. Their copies stay apart."""


def _number_costs(pairs: Pairs, alike: Array, exact: Array, count: int) -> Array:
    """Return what it costs to differ in numbers, going by how often the surest duplicates do.

    An ``exact`` field, such as a year or a date of birth, may hold little information, yet a plain
    difference in it tells, unless half of the duplicates differ there too. Where duplicates agree on all
    their numbers, a single other number outweighs everything else.
    """
    near = np.flatnonzero(alike > 0.5)
    rival = rivals(pairs.left[near], pairs.right[near], alike[near], np.zeros(count, np.int64)).max(axis=0)
    sure = near[(alike[near] > 0.7) & (alike[near] > rival + 0.1)]
    agreed, opposed, _, flags = pairs.evidence[sure].astype(np.int16).transpose(2, 0, 1)
    rate = ((opposed > 2 * agreed).sum(axis=0) + 1) / ((agreed + opposed > 0).sum(axis=0) + 5)
    differing = (flags & NUMBERS_DIFFER).any(axis=1).sum() / (len(sure) + 10)
    veto = VETO * np.clip((0.2 - differing) / 0.1, 0, 1)
    return np.stack([exact * (_NUMBER_COST + veto) * np.clip((0.5 - rate) / 0.2, 0, 1), np.full(len(exact), veto)])


def _clean_sources(sources: Ints, weights: Ints, pairs: Pairs, alike: Array, rival: Array, cut: float) -> Ints:
    """Return each row's source if that looks clean, else -1.

    Duplicates within a source compete for one partner in each other source, so one is nearly always
    left without. Look-alikes that often each have their own are products of one range, not duplicates.
    """
    left, right, count = sources[pairs.left], sources[pairs.right], sources.max() + 1
    partnered = (left != right) & (alike > rival.max(axis=0))
    partners = np.bincount(np.concatenate([pairs.left[partnered], pairs.right[partnered]]), minlength=len(sources))
    sure = (alike >= cut) & (alike >= rival.min(axis=0))
    twins = np.flatnonzero(sure & (left == right))
    both = np.minimum(partners[pairs.left[twins]], partners[pairs.right[twins]]) >= count - 1
    ranges = np.bincount(left[twins], both, count) > np.bincount(left[twins], minlength=count) / 4 + 3
    sure[twins[ranges[left[twins]]]] = False
    sure |= partnered & (ranges[left] | ranges[right])
    return clean_groups(sources, weights, pairs.left[sure], pairs.right[sure])


def find_start(shortlist: Shortlist, rows: Distinct, rule: Rule) -> Start:
    sources, weights = rows.sources, rows.weights
    exact = np.array([field.exact for field in rows.fields] + [False] * (rows.vectors is not None))
    costs = header_costs(rows.names)
    pairs, skipped = shortlist.promising(costs)
    plain = similarity(pairs.evidence)
    if costs[RENAMING].any():
        costs[RENAMING] *= trust_in_names(rows.names, pairs.evidence[plain > 0.4])
    costs[[DIFFERING, CLASHING]] = _number_costs(pairs, plain, exact, len(weights)) * ~homes(rows.names)
    alike, recurring = similarity(pairs.evidence, costs), np.full(len(weights), rule == "on")
    cut, groups = first_cut(np.concatenate([alike, skipped.similarities(costs)])), None
    if sources is not None and rule != "off":
        rival = rivals(pairs.left, pairs.right, alike, sources)
        groups = sources if rule == "on" else _clean_sources(sources, weights, pairs, alike, rival, cut)
    if sources is None or groups is None or groups.max() < 0:
        return Start(Model.at(cut, costs), cut, pairs, None, recurring)

    if skipped.weight:  # Between clean sources a row's best pairs count, however weak they are.
        pairs = shortlist.completed(pairs)
        plain, alike = similarity(pairs.evidence), similarity(pairs.evidence, costs)
        rival = rivals(pairs.left, pairs.right, alike, sources)
    clean_left, clean_right = groups[pairs.left] >= 0, groups[pairs.right] >= 0
    allowed = ~clean_left | (sources[pairs.left] != sources[pairs.right])
    unbeaten = allowed & (alike >= rival[0] * clean_right) & (alike >= rival[1] * clean_left)
    cut = first_cut(alike[unbeaten])
    twins = ~allowed & (plain >= max(cut, 0.6))
    recurring[pairs.left[twins]] = recurring[pairs.right[twins]] = True
    across = sources[pairs.left] != sources[pairs.right]
    cut = linking_cut(alike[across], rival[:, across], sources, cut)
    return Start(Model.at(cut, costs), cut, pairs.where(allowed), groups, recurring)
