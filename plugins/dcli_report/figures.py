"""The numbers behind the page's four figures."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from dcli import Floats, Ints
from dcli_graph.neighbours import centred
from dcli_report.scoring import Scoring

MAP_ITEMS, HEAT_ITEMS = 800, 96
_SCORE_BINS = 40
_EXACT_SIZES = 8  # Larger sizes share bins that double in width.


def size_histogram(sizes: Ints) -> list[tuple[str, int]]:
    """Return each bin's range of sizes, and its number of clusters."""
    edges = [1]
    while edges[-1] <= sizes.max(initial=0):
        edges.append(edges[-1] + 1 if edges[-1] <= _EXACT_SIZES else 2 * edges[-1] - 1)
    counts = np.bincount(np.searchsorted(edges, sizes, "right") - 1, minlength=len(edges) - 1).tolist()
    bins = zip(edges, edges[1:], counts, strict=False)
    return [(str(low) if high == low + 1 else f"{low}–{high - 1}", count) for low, high, count in bins]


def score_histogram(scoring: Scoring, clusters: Ints) -> dict[str, Any]:
    """Count the scores of the pairs that are together, and of those that are apart."""
    low = float(np.floor(scoring.scores.min(initial=0) * 4) / 4)
    together = clusters[scoring.left] == clusters[scoring.right]
    sides = {"together": scoring.scores[together], "apart": scoring.scores[~together]}
    counts = {key: np.histogram(side.clip(low, 1), _SCORE_BINS, (low, 1))[0].tolist() for key, side in sides.items()}
    return counts | {"low": low, "cut": round(scoring.cut, 3), "probabilities": scoring.probabilities}


def _sample(groups: Iterable[list[int]], total: int, each: int, seed: int) -> list[int]:
    """Take up to ``each`` members of one cluster after another, so that clusters stay clusters."""
    random, chosen = np.random.default_rng(seed), list[int]()
    for group in groups:
        if len(chosen) >= total:
            break
        chosen += sorted(random.permutation(group)[: min(each, total - len(chosen))].tolist())
    return chosen


def item_map(vectors: Floats, groups: list[list[int]], seed: int) -> list[list[float]]:
    """Place a sample of the items in the unit square by t-SNE. Return the position, x and y of each."""
    shuffled = (groups[i] for i in np.random.default_rng(seed).permutation(len(groups)))
    each = MAP_ITEMS if len(vectors) <= MAP_ITEMS else max(20, MAP_ITEMS // len(groups))
    chosen = _sample(shuffled, MAP_ITEMS, each, seed)
    distinct, copies = np.unique(centred(vectors[chosen]), axis=0, return_inverse=True)
    axes, lengths, _ = np.linalg.svd(distinct - distinct.mean(axis=0), full_matrices=False)
    points = np.pad(axes * lengths, ((0, 0), (0, 2)))[:, :2]
    if len(distinct) > 10 and distinct.shape[1] > 2:  # With fewer, the principal axes say all there is.
        from sklearn.manifold import TSNE

        start = points / points[:, 0].std() * 1e-4
        model = TSNE(perplexity=min(15, len(distinct) / 4), max_iter=400, init=start, random_state=seed)
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):  # Threads would change the sums' order.
            points = model.fit_transform(distinct)
    spans = np.ptp(points, axis=0)
    places = 0.5 + (points - points.min(axis=0) - spans / 2) / np.maximum(spans, 1e-6)
    return [
        [i, *place] for i, place in zip(chosen, places[copies.ravel()].astype(float).round(3).tolist(), strict=True)
    ]


def heat_map(vectors: Floats, groups: list[list[int]], seed: int) -> dict[str, Any]:
    """Return a sample of the largest clusters' items, cluster by cluster, and their cosines in hundredths."""
    each = HEAT_ITEMS if len(vectors) <= HEAT_ITEMS else max(8, HEAT_ITEMS // len(groups))
    chosen = _sample(sorted(groups, key=len, reverse=True), HEAT_ITEMS, each, seed)
    units = centred(vectors[chosen])
    return {"items": chosen, "cosines": np.rint(units @ units.T * 100).astype(int).tolist()}
