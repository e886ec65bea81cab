"""Folds the rows that differ only in spelling, and sorts them, so that spelling cannot change the result."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Dataset, Floats, Ints, Links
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


def _unique(keys: list[Array]) -> tuple[Ints, Ints]:
    """Return one row of each kind, in the order of the keys, and each row's kind. No key is below -1."""
    combined = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        if (int(combined.max()) + 1) * (int(key.max()) + 2) > 2**62:
            combined = np.unique(combined, return_inverse=True)[1]
        combined = combined * (int(key.max()) + 2) + key + 1
    _, first, kinds = np.unique(combined, return_index=True, return_inverse=True)
    return first, kinds


def fold_rows(data: Dataset, fields: list[Field], links: Links | None) -> Distinct:
    links = links or Links(np.empty((0, 2), np.int64), np.empty((0, 2), np.int64))
    content, named = _unique([field.codes for field in fields])[1], np.zeros(len(data), np.int64)
    named[links.different] = links.different + 1
    known = data.known
    if known is not None:
        copied = np.full(len(data), -1)  # A new copy of a known row belongs where that is.
        np.maximum.at(copied, content, known)
        known = np.where((known < 0) & (named == 0) & ~_blank(fields), copied[content], known)
    marks = [data.sources, None if known is None else np.unique(known, return_inverse=True)[1]]
    first, kinds = _unique([content, named, *(mark for mark in marks if mark is not None)])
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
