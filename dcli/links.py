"""Decisions about pairs that a person made, and that hold whatever the clusterer finds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from dcli.data import Ints
from dcli.errors import InputError, suggest
from dcli.sources import Input, read_table

Link: TypeAlias = tuple[str, str, bool]

_ANSWERS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


@dataclass(frozen=True)
class Links:
    """Pairs of positions, as arrays with two columns: those that are the same, and those that are not."""

    same: Ints
    different: Ints

    def moved(self, position: Ints) -> Links:
        return Links(position[self.same], position[self.different])


def read_links(location: Input) -> list[Link]:
    """Read a table with the columns ``left``, ``right`` and ``same``."""
    table = read_table(location)
    links = []
    columns = (table.columns[table.require(name)] for name in ("left", "right", "same"))
    for left, right, same in zip(*columns, strict=True):
        answer = _ANSWERS.get(same.strip().lower())
        if answer is None:
            raise InputError(f"{table.name} answers {same!r} for {left!r} and {right!r}", hint="write true or false")
        links.append((left, right, answer))
    return links


def components(count: int, pairs: Ints) -> Ints:
    """Give each of ``count`` nodes the lowest number among those that ``pairs`` connect it to."""
    roots = np.arange(count)
    while len(pairs := pairs[roots[pairs[:, 0]] != roots[pairs[:, 1]]]):
        ends = roots[pairs]
        np.minimum.at(roots, ends.max(axis=1), ends.min(axis=1))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots


def _chain(start: int, end: int, same: Ints) -> list[int]:
    """Return a shortest path of links between two connected items."""
    paths = {start: [start]}
    while end not in paths:
        for left, right in [*same.tolist(), *same[:, ::-1].tolist()]:
            if left in paths and right not in paths:
                paths[right] = [*paths[left], right]
    return paths[end]


def locate(links: Iterable[Link], ids: Sequence[str], sources: Sequence[str | None] | None) -> Links:
    """Turn ids into positions, refusing unknown ids and links that contradict each other."""
    where = {f"{source}:{id_}": i for i, (source, id_) in enumerate(zip(sources or (), ids, strict=False))}
    bare = [id_.removeprefix(f"{source}:") for source, id_ in zip(sources or (), ids, strict=False)]
    where |= {id_: i for i, id_ in enumerate(bare)} if len(set(bare)) == len(bare) else {}
    where |= {id_: i for i, id_ in enumerate(ids)}
    pairs: dict[bool, list[list[int]]] = {True: [], False: []}
    for *ends, same in links:
        for unknown in (end for end in ends if end not in where):
            raise InputError(f"a link names {unknown!r}, which is not in the input", suggest(unknown, ids[:999], "ids"))
        pairs[bool(same)].append([where[end] for end in ends])
    found = Links(*(np.array(pairs[same], np.int64).reshape(-1, 2) for same in (True, False)))
    groups = components(len(ids), found.same)
    for left, right in found.different[groups[found.different[:, 0]] == groups[found.different[:, 1]]].tolist():
        chain = ", ".join(f"{ids[a]!r} = {ids[b]!r}" for a, b in pairwise(_chain(left, right, found.same)))
        raise InputError(
            f"the links say that {ids[left]!r} and {ids[right]!r} differ, but {chain or 'that is one item'}",
            hint="remove one of these links",
        )
    return found


def enforce(labels: Ints, links: Links) -> Ints:
    """Change a partition, numbered from 0, as little as is simple so that every link holds.

    Items linked as the same move to the cluster of the first of them. Then, where two that differ
    share a cluster, the later one leaves, with those linked to it.
    """
    groups = components(len(labels), links.same)
    labels = labels[groups]
    for pair in groups[links.different].tolist():
        if labels[pair[0]] == labels[pair[1]]:
            labels[groups == max(pair)] = labels.max() + 1
    return labels


def keep_known(labels: Ints, earlier: Ints, links: Links | None, ids: Sequence[str]) -> Ints:
    """Give known items their ``earlier`` cluster (-1 marks new ones), and new items that of those they joined."""
    old = earlier >= 0
    joined = np.full(labels.max() + 1, -1)
    pairs, counts = np.unique(np.column_stack([labels[old], earlier[old]]), axis=0, return_counts=True)
    for label, cluster in pairs[np.argsort(counts, kind="stable")].tolist():  # The commonest comes last, and wins.
        joined[label] = cluster
    fresh = np.flatnonzero(joined < 0)
    joined[fresh] = earlier.max() + 1 + np.arange(len(fresh))
    clusters = np.where(old, earlier, joined[labels])
    for same, linked in ((True, links.same), (False, links.different)) if links else ():
        for left, right in linked[(clusters[linked[:, 0]] == clusters[linked[:, 1]]) != same].tolist():
            raise InputError(
                f"the link between {ids[left]!r} and {ids[right]!r} would change a known cluster",
                hint="remove that link, or run again on all rows without --known",
            )
    return clusters
