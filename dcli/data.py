"""What passes between the steps: vectors, datasets, clusterings and assignments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from dcli.items import Facts, Items, Unit

Floats: TypeAlias = "NDArray[np.float32]"
Ints: TypeAlias = "NDArray[np.int64]"


@dataclass(frozen=True)
class Vectors:
    """One vector an item. ``facts`` holds each item's source, table, name and type, where known."""

    array: Floats
    ids: list[str]
    unit: Unit | None = None
    embedder: str | None = None
    facts: Facts = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Dataset:
    """A clusterer's input: at least two distinct items, in an order that does not depend on the input's.

    ``weights`` counts the copies of each. ``sources`` numbers each item's source (a column's is its
    table) from 0, and ``types`` its type. What the clusterer did not ask for, or is unknown, is None;
    ``vectors`` then has no columns.
    """

    ids: list[str]
    weights: Ints
    vectors: Floats
    unit: Unit | None = None
    items: Items | None = None
    sources: Ints | None = None
    types: Ints | None = None
    embedder: str | None = None
    known: Ints | None = None
    """The cluster that an earlier run gave each item, or -1 if it is new."""

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Explanation:
    """Why two items are together or apart: what each field contributed to their ``score``."""

    score: float
    contributions: dict[str, float]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Clustering:
    """A clusterer's result, with one entry an item of its `Dataset`."""

    labels: ArrayLike
    """Integers. An item labelled -1 gets a cluster of its own."""
    scores: ArrayLike | None = None
    """How sure each item's membership is, from 0 to 1."""
    cut: float | None = None
    """The similarity at which merging stopped."""
    explain: Callable[[int, int], Explanation] | None = None
    """Explains a pair, given two positions in the dataset."""
    pairs: tuple[Ints, Ints, Floats] | None = None
    """The pairs that were weighed, and their similarities, on the scale of ``cut``."""
    apart: ArrayLike | None = None
    """True for items that say so little that even their exact copies are not the same thing."""
    details: dict[str, Any] = field(default_factory=dict)
    """Facts about the run, such as the epochs trained."""


@dataclass(frozen=True)
class Assignments:
    """A cluster for each item, in input order. Positions in ``explain`` and ``pairs`` are the input's."""

    ids: list[str]
    clusters: Ints
    scores: Floats | None = None
    facts: Facts = field(default_factory=dict)
    """More keys for each line: ``table`` and ``name`` for columns, and ``label`` once named."""
    cut: float | None = None
    explain: Callable[[int, int], Explanation] | None = field(default=None, repr=False)
    pairs: tuple[Ints, Ints, Floats] | None = field(default=None, repr=False)
    details: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Naming:
    """A labeller's result: each item's cluster, and each cluster's name."""

    clusters: Ints
    names: Sequence[str]


@dataclass(frozen=True)
class Trial:
    """An evaluator's input. One that needs ``truth`` gets only the items that have a true label."""

    clusters: Ints
    truth: Ints | None = None
    truth_names: Sequence[str] = ()
    """The text of each true label, by its number."""
    vectors: Floats | None = None
    labels: Sequence[str | None] | None = None
    """The name of each item's cluster."""
