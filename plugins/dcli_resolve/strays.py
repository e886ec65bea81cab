"""Finds the rows that a large cluster missed.

The words of an entity with many rows are common, so the search leads a row with a rare word of its own elsewhere.
Once the clusters stand, a value that one of them mostly holds is as telling as a rare one.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dcli import Ints
from dcli_graph.kernels import Array
from dcli_graph.neighbours import each_once
from dcli_resolve.fields import Field
from dcli_resolve.linking import LARGE


def _owners(codes: Array, members: Array, labels: Ints) -> Ints:
    """Return for each row the cluster of ``members`` that holds most rows with its value, or -1."""
    totals = np.bincount(codes)
    seats, counts = np.unique(labels[members] * len(totals) + codes[members], return_counts=True)
    clusters, values = np.divmod(seats, len(totals))
    owned, owners = (2 * counts > totals[values]) & (values > 0), np.full(len(totals), -1)
    owners[values[owned]] = clusters[owned]
    by_row: Ints = owners[codes]
    return by_row


def strays(fields: Sequence[Field], labels: Ints, groups: Ints | None) -> tuple[Array, Array]:
    """Pair each row that has a value of another, large cluster with the row that has most of that cluster's values.

    A row in one of ``groups`` is left where it is. There are fewer pairs than the large clusters have cells.
    """
    members = np.flatnonzero((np.bincount(labels) > LARGE)[labels])
    free = np.ones(len(labels), bool) if groups is None else groups < 0
    held, claims = np.zeros(len(members), np.int64), []
    for field in fields:
        owners = _owners(field.codes, members, labels)
        held += owners[members] == labels[members]
        rows = np.flatnonzero((owners >= 0) & (owners != labels) & free)
        claims.append(rows * len(labels) + owners[rows])
    rows, clusters = np.divmod(np.concatenate(claims), len(labels))
    ranked = members[np.lexsort((-held, labels[members]))]
    return each_once(rows, ranked[np.searchsorted(labels[ranked], clusters)])
