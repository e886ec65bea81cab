"""Parts the members of a cluster that cannot be one attribute, however alike they look."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from dcli import Column, Floats, Ints
from dcli.arrays import codes, unit_length
from dcli_units import dimension, unit_of
from dcli_values import is_blank

_BLOCK = 4000
"""The most members that are compared all with all."""
_NEVER = 1e12
_BODY = 2 / 3
_FARTHEST = 0.6
"""The mean cosine distance beyond which parts stay apart."""


def dimensions(columns: Sequence[Column]) -> Ints:
    """Number what the columns' units measure, with -1 where that is unknown."""
    # A bare scale, such as "million", could be of anything.
    units = [u if (u := unit_of(c)) and u.expression not in (None, "dimensionless") else None for c in columns]
    known = np.array([unit is not None for unit in units])
    if len(set(units) - {None}) < 2:
        return np.where(known, 0, -1)
    return np.where(known, codes([dimension(unit) if unit else None for unit in units]), -1)


def _share_rows(groups: Sequence[Sequence[Column]]) -> NDArray[np.bool_]:
    """Say which groups of columns both have a value in some row."""
    uses = Counter(column.table for group in groups for column in group)
    places: dict[tuple[str, int], int] = {}
    ends: tuple[list[int], list[int]] = [], []
    for number, group in enumerate(groups):
        for column in group:
            if column.table is not None and uses[column.table] > 1:
                rows = [(column.table, row) for row, cell in enumerate(column.values) if not is_blank(cell)]
                ends[0].extend([number] * len(rows))
                ends[1].extend(places.setdefault(row, len(places)) for row in rows)
    if not places:
        return np.zeros((len(groups), len(groups)), bool)
    from scipy.sparse import csr_array

    filled = csr_array((np.ones(len(ends[0]), bool), ends), (len(groups), len(places)))
    shared: NDArray[np.bool_] = (filled @ filled.T).toarray()
    np.fill_diagonal(shared, False)
    return shared


def _regrouped(vectors: Floats, conflicts: NDArray[np.bool_]) -> Ints:
    """Number parts of a cluster that have no conflict within them.

    If most members agree, only the others leave. Those that leave, or else all, are joined anew by average linkage.
    """
    body = np.zeros(len(vectors), bool)
    for member in np.argsort(-(vectors @ vectors.mean(axis=0)).round(5), kind="stable"):
        body[member] = not conflicts[member, body].any()
    rest = np.flatnonzero(~body) if body.mean() > _BODY else np.arange(len(vectors))
    parts = np.zeros(len(vectors), np.int64)
    parts[rest] = 1
    if len(rest) > 1:
        from scipy.cluster.hierarchy import fcluster, linkage
        from scipy.spatial.distance import squareform

        gaps = np.where(conflicts[np.ix_(rest, rest)], _NEVER, np.maximum(1 - vectors[rest] @ vectors[rest].T, 0))
        parts[rest] = fcluster(linkage(squareform(gaps, checks=False), "average"), _FARTHEST, "distance")
    return parts


def part(
    clusters: Ints, vectors: Floats, kinds: Ints, groups: Sequence[Sequence[Column]], fixed: Collection[str]
) -> Ints:
    """Split clusters that mix dimensions, such as km and mpg, or columns that hold values in the same row.

    Each item is one of ``groups``. A cluster with a ``fixed`` id stays as it is.
    """
    members = defaultdict[int, list[int]](list)
    for i in sorted(range(len(groups)), key=lambda i: groups[i][0].id):
        members[int(clusters[i])].append(i)
    parted, unused = clusters.copy(), int(clusters.max()) + 1
    for cluster in members.values():
        if len(cluster) == 1 or any(groups[i][0].id in fixed for i in cluster):
            continue
        for start in range(0, len(cluster), _BLOCK):
            block = cluster[start : start + _BLOCK]
            known = kinds[block] >= 0
            conflicts = np.outer(known, known) & np.not_equal.outer(kinds[block], kinds[block])
            conflicts |= _share_rows([groups[i] for i in block])
            if conflicts.any():
                parted[block] = unused + _regrouped(unit_length(vectors[block]), conflicts)
                unused = int(parted.max()) + 1
    return parted
