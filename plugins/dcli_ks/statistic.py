"""Two-sample Kolmogorov-Smirnov tests between dimensions."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import kolmogorov

from dcli import Floats

FEWEST_PAIRS, MOST_PAIRS = 100, 5000
BUDGET = 10_000_000  # Items times pairs of dimensions.


def sampled_statistics(vectors: Floats, seed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return sup|F - G| and its asymptotic p-value for all pairs of dimensions, or for a sample if they are many."""
    count, width = vectors.shape
    pairs = np.column_stack(np.triu_indices(width, 1))
    wanted = min(len(pairs), int(np.clip(BUDGET // count, FEWEST_PAIRS, MOST_PAIRS)))
    pairs = np.random.default_rng(seed).choice(pairs, wanted, replace=False)
    ordered = {dimension: np.sort(vectors[:, dimension]) for dimension in np.unique(pairs).tolist()}
    ranks = {dimension: values.searchsorted(values, "right") for dimension, values in ordered.items()}

    def lead(one: int, other: int) -> int:
        return int((ranks[one] - ordered[other].searchsorted(ordered[one], "right")).max())

    statistics = np.array([max(lead(a, b), lead(b, a)) for a, b in pairs.tolist()]) / count
    return statistics, kolmogorov(statistics * np.sqrt(count / 2))
