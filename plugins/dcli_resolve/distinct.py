"""Folds the rows that differ only in spelling, and sorts them, so that spelling cannot change the result."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Dataset, Floats, Ints, Links
from dcli.arrays import refine
from dcli_graph.kernels import Array
from dcli_graph.neighbours import centred
from dcli_resolve.fields import Field


@dataclass(frozen=True)
class Distinct:
    """A dataset's rows, each once. ``first`` is where each stands in the dataset, and ``kinds`` the reverse."""

    first: Ints
    kinds: Ints
    fields: list[Field]
    content: Ints
    """Equal for rows that fold to the same text, but stay two because their sources or links differ."""
    weights: Ints
    sources: Ints | None
    known: Ints | None
    vectors: Floats | None
    links: Links

    @property
    def names(self) -> list[str]:
        """What each part of a pair's evidence is about."""
        return [field.name for field in self.fields] + ["(meaning)"] * (self.vectors is not None)

    @property
    def blank(self) -> Array:
        return _blank(self.fields)


def _blank(fields: list[Field]) -> Array:
    blank: Array = np.logical_and.reduce([field.codes == 0 for field in fields])
    return blank


def fold_rows(data: Dataset, fields: list[Field], links: Links | None) -> Distinct:
    links = links or Links(np.empty((0, 2), np.int64), np.empty((0, 2), np.int64))
    named = np.zeros(len(data), np.int64)
    _, content = refine(np.zeros_like(named), (field.codes for field in fields))
    named[links.different] = links.different + 1
    known = data.known
    if known is not None:
        copied = np.full(len(data), -1)  # A new copy of a known row belongs where that is.
        np.maximum.at(copied, content, known)
        known = np.where((known < 0) & (named == 0) & ~_blank(fields), copied[content], known)
    first, kinds = refine(content, (mark for mark in (named, data.sources, known) if mark is not None))
    return Distinct(
        first,
        kinds,
        [field.take(first) for field in fields],
        content[first],
        np.bincount(kinds, data.weights).astype(np.int64),
        None if data.sources is None else data.sources[first],
        None if known is None else known[first],
        centred(data.vectors[first]) if data.vectors.shape[1] else None,
        links.moved(kinds),
    )
