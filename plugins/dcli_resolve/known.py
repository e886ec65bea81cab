"""Holds the clusters of an earlier run fixed while new rows are placed."""

from __future__ import annotations

import numpy as np

from dcli import Ints
from dcli_resolve.linking import chains
from dcli_resolve.pairs import Pairs


def hold_known(known: Ints, groups: Ints | None, pairs: Pairs) -> tuple[Ints, Ints, Pairs]:
    """Return links that chain each known cluster, groups that keep two of them apart, and the pairs still open.

    A known cluster is closed to a clean source of which it has a row already.
    """
    old = np.flatnonzero(known >= 0)
    old = old[np.argsort(known[old], kind="stable")]
    same = old[chains(known[old])]
    if groups is None:
        return same, np.where(known >= 0, 0, -1), pairs
    seats = np.unique(known, return_inverse=True)[1] * (groups.max() + 2) + 1
    taken = (seats + groups)[(known >= 0) & (groups >= 0)]
    closed = np.isin(seats[pairs.left] + groups[pairs.right], taken)
    closed |= np.isin(seats[pairs.right] + groups[pairs.left], taken)
    return same, np.where(known >= 0, groups.max() + 1, groups), pairs.where(~closed)
