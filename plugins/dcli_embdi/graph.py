"""The tripartite graph, and random walks over it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from dcli import Ints
from dcli_embdi import EmbDi, Smoothing
from dcli_text import fold
from dcli_text.records import DECIMAL, Record

_WORDS = 256
"""Words of one cell that get a node."""


def tokens(value: str, digits: int, flatten: bool) -> list[str]:
    """Return the nodes of a cell: its value, and if it is flattened, each word. Whole numbers are never rounded."""
    if DECIMAL.fullmatch(value):
        whole = len(value.partition(".")[0].lstrip("+-0"))
        return [f"{float(value):.{max(digits, whole)}g}"]
    folded = fold(value) or value
    return list(dict.fromkeys([folded, *(folded.split()[:_WORDS] if flatten else ())]))


def smoothed(frequencies: Ints, smoothing: Smoothing) -> NDArray[np.float64]:
    """Return the weight of values that occur so many times."""
    if smoothing == "exponential":  # From 1 towards 0.5, and within 0.01 of it at 200 occurrences.
        return 0.5 + 0.5 * np.exp(np.log(0.02) * (frequencies - 1) / 199)  # type: ignore[no-any-return]
    if smoothing == "log":
        return 1 / (1 + np.log10(frequencies))  # type: ignore[no-any-return]
    return 1 / frequencies if smoothing == "inverse" else np.ones(len(frequencies))


@dataclass(frozen=True)
class Graph:
    """Nodes are numbered: items, then attributes, then values. Every edge joins a value to one of the others."""

    edges: Any
    """Sparse weights, by the node that an edge leaves."""
    items: int
    first_value: int

    @property
    def size(self) -> int:
        return int(self.edges.shape[0])

    @cached_property
    def _ladder(self) -> NDArray[np.float64]:
        return np.concatenate([[0], np.cumsum(self.edges.data)])

    @cached_property
    def _holders(self) -> Ints:
        """Count each node's edges to items, which come first among its edges."""
        counts: Ints = np.diff(self.edges[:, : self.items].indptr)
        return counts

    def walks(self, starts: Ints, length: int, random: np.random.Generator) -> Ints:
        """Walk from each of these values at once. A walk is prefixed with a random item that holds its value."""
        bounds, targets, ladder = self.edges.indptr, self.edges.indices, self._ladder
        path = np.empty((length, len(starts)), np.int64)
        path[0], path[1] = targets[bounds[starts] + random.integers(self._holders[starts])], starts
        for step in range(2, length):
            low, high = bounds[path[step - 1]], bounds[path[step - 1] + 1]
            drawn = random.uniform(ladder[low], ladder[high])
            path[step] = targets[np.clip(np.searchsorted(ladder, drawn, "right") - 1, low, high - 1)]
        return path.T


def build(items: Sequence[Sequence[Record]], options: EmbDi, header_words: bool) -> Graph:
    """Link each value to the item and the attribute of its cell. An attribute is a header, across all tables."""
    attributes: dict[str, int] = {}
    values: dict[str, int] = {}

    @cache
    def nodes(text: str) -> list[int]:
        return [values.setdefault(token, len(values)) for token in tokens(text, options.digits, options.flatten)]

    found = array("q")
    for item, records in enumerate(items):
        for header, text in (cell for record in dict.fromkeys(records) for cell in record):
            attribute = attributes.setdefault(header, len(attributes)) if header else -1
            for value in nodes(text) + (nodes(header) if header and header_words else []):
                found.extend((item, attribute, value))
    owner, attribute_of, value_of = np.array(found, np.int64).reshape(-1, 3).T
    first_value, named = len(items) + len(attributes), attribute_of >= 0
    size = first_value + len(values)
    holders = np.concatenate([owner, len(items) + attribute_of[named]])
    held = first_value + np.concatenate([value_of, value_of[named]])
    ends = np.concatenate([holders, held]), np.concatenate([held, holders])
    edges = coo_array((np.ones(len(ends[0])), ends), (size, size)).tocsr()
    # The weight sits on edges that enter a value. On those that leave it, it would cancel out.
    frequencies = np.diff(edges[first_value:, : len(items)].indptr)
    edges.data = np.concatenate([np.ones(first_value), smoothed(frequencies, options.smoothing)])[edges.indices]
    return Graph(edges, len(items), first_value)
