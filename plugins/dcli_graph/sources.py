"""Finds the sources that hold no duplicates of their own, so that a cluster takes one item from each."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from dcli import Ints
from dcli_graph.kernels import Array

Rule: TypeAlias = Literal["auto", "on", "off"]


def clean_groups(sources: Ints, weights: Ints, left: Array, right: Array) -> Ints:
    """Return each item's source if that looks clean, else -1, given pairs that are sure duplicates.

    Were a source's rows duplicated within it as they are elsewhere, its share of their partners
    would be its share of all rows. A clean source's is a small part of that.
    """
    count = int(sources.max()) + 1
    own = sources[left] == sources[right]
    within = 2 * np.bincount(sources[left[own]], minlength=count) + 2 * np.bincount(sources, weights > 1, count)
    across = np.bincount(sources[np.concatenate([left[~own], right[~own]])], minlength=count)
    clean = within < 0.25 * (within + across) * np.bincount(sources) / len(sources)
    return np.where(clean[sources], sources, -1)
