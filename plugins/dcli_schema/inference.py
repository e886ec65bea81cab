"""From columns to a schema: pool, match, name, describe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

import dcli
from dcli import Assignments, Column, Columns, Context, RunOptions, defaults, registry
from dcli.arrays import renumber
from dcli.links import Link
from dcli_match import match
from dcli_proclaim import Proclaim
from dcli_profile import Profile
from dcli_profile.cells import Cells
from dcli_schema.attributes import describe
from dcli_schema.conflicts import dimensions, part
from dcli_schema.method import Method
from dcli_schema.model import Schema
from dcli_schema.pooling import pooled, pools
from dcli_units import unit_of

POOL_ABOVE = 20_000
_DROPPED = ("rare", "unique")


def _is_published(method: Method) -> bool:
    names = [one if isinstance(one, str) else registry.name_of(one) for one in (method.embedder, method.algo)]
    return names == ["profile", "optics"]


def _linked(links: Sequence[Link]) -> set[str]:
    return {id_ for left, right, _ in links for id_ in (left, right)}


def _groups(items: Columns, method: Method, links: Sequence[Link]) -> list[list[Column]]:
    """Return the columns that are matched as one. A column that a link names stands alone."""
    published = _is_published(method)
    wanted = method.pool == "always" or (method.pool == "auto" and (published or len(items) > POOL_ABOVE))
    if not wanted or items.evidence == "values":
        return [[column] for column in items.columns]
    linked = _linked(links)
    free = [column for column in items.columns if column.id not in linked]
    return pools(free, by_name_alone=published) + [[column] for column in items.columns if column.id in linked]


def _published(items: Columns, method: Method, links: Sequence[Link], **run: Unpack[RunOptions]) -> Assignments:
    """Run PROCLAIM. What it drops, and its outliers, are clusters of their own with no label."""
    profile: Profile = registry.configured("embedder", method.embedder)
    labeller = registry.configured("labeller", method.labeller or "proclaim")
    if isinstance(labeller, Proclaim):
        labeller = replace(labeller, longest=True, merge=True, min_members=max(labeller.min_members, 2))
    linked = _linked(links)
    types = (Cells(column.values).type(profile.min_values) for column in items.columns)
    kept = [i for i, kind in enumerate(types) if kind not in _DROPPED or items.columns[i].id in linked]
    clusters, labels = np.full(len(items), -1), [""] * len(items)
    if kept:
        found = match(items.take(kept), profile, method.algo, k=method.k, labeller=labeller, links=links, **run)
        clusters[kept] = found.clusters
        for i, label in zip(kept, found.facts["label"], strict=True):
            labels[i] = label or ""
    return Assignments(items.ids, renumber(clusters), None, {"label": list(labels)})


def _with_unit(column: Column) -> Column:
    """Let the embedder see a unit that only the header or the cells give."""
    return replace(column, unit=unit.symbol) if not column.unit and (unit := unit_of(column)) else column


def _assign(items: Columns, method: Method, **run: Unpack[RunOptions]) -> Assignments:
    links = list(method.links or ())
    groups = _groups(items, method, links)
    standing = replace(items, columns=[pooled(group) for group in groups])
    where = {column.id: number for number, group in enumerate(groups) for column in group}
    places = np.array([where[id_] for id_ in items.ids])
    if _is_published(method):
        found = _published(standing, method, links, **run)
        labels = [found.facts["label"][place] or None for place in places.tolist()]
        return Assignments(items.ids, renumber(found.clusters[places]), None, items.facts() | {"label": labels})

    if items.evidence == "both":
        standing = replace(standing, columns=list(map(_with_unit, standing.columns)))
    vectors = dcli.embed(standing, method.embedder, **run)
    kinds = dimensions(standing.columns) if items.evidence == "both" else np.full(len(groups), -1)
    found = dcli.cluster(vectors, method.algo, k=method.k, items=standing, links=links, **run)
    clusters = found.clusters if method.k else part(found.clusters, vectors.array, kinds, groups, _linked(links))
    scores = None if found.scores is None else found.scores[places]
    spread = Assignments(items.ids, renumber(clusters[places]), scores, items.facts())
    return dcli.label(spread, items, method.labeller or defaults.LABELLERS["columns"], **run)


def infer(items: Columns, method: Method, **run: Unpack[RunOptions]) -> Schema:
    if not len(items):
        return Schema([])
    assignments = _assign(items, method, **run)
    clusters: dict[int, tuple[str, list[Column]]] = {}
    lines = zip(items.columns, assignments.clusters.tolist(), assignments.facts["label"], strict=True)
    for column, cluster, label in lines:
        clusters.setdefault(cluster, (label or "", []))[1].append(column)
    # The attributes that most tables have come first, and otherwise the input's order holds.
    ordered = sorted(clusters.values(), key=lambda cluster: -len({column.table for column in cluster[1]}))
    tables = list(dict.fromkeys(column.table for column in items.columns if column.table is not None))
    return Schema(describe(ordered, Context(**run)), tables, items.columns, assignments)
