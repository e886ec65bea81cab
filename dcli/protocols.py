"""What each kind of plugin provides. Plugins are frozen dataclasses whose fields are their options."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, BinaryIO, ClassVar, Protocol

if TYPE_CHECKING:
    from dcli.context import Context
    from dcli.data import Clustering, Dataset, Floats, Ints, Naming, Trial
    from dcli.items import Items
    from dcli.reading import Reading
    from dcli.sources import Source
    from dcli.tables import Table


class Loader(Protocol):
    """Reads a file format. An optional ``magic`` tuple lists first bytes that mark it in a pipe."""

    extensions: ClassVar[tuple[str, ...]]

    def load(self, source: Source, reading: Reading) -> Iterable[Table]:
        """Yield the tables in ``source``. Consecutive ones of the same name are parts of one table.

        A loader may stop after ``reading.limit`` rows of a table.
        """


class Writer(Protocol):
    """Writes a table in a file format. Set ``binary = True`` to keep it off terminals."""

    extensions: ClassVar[tuple[str, ...]]

    def write(self, parts: Iterable[Table], stream: BinaryIO) -> None:
        """Write one table, given as one or more parts that have the same columns."""


class Encoder(Protocol):
    """A fitted embedder. An optional ``types(items)`` gives a string an item, for ``Dataset.types``."""

    def transform(self, items: Items) -> Floats:
        """Return one vector an item, for a chunk of the items that were fitted."""


class Embedder(Protocol):
    """Turns items into vectors. An optional ``units`` tuple limits the units that it takes."""

    def fit(self, items: Items, context: Context) -> Encoder:
        """Look at all items, and return the object (perhaps ``self``) that transforms them."""


class Clusterer(Protocol):
    """Partitions items. Two optional class attributes say what it reads.

    ``needs`` (default ``("vectors",)``) lists what it cannot do without: ``vectors``, ``items``,
    ``k`` (estimated if the user gave none) and ``start`` (a partition into ``k`` clusters).
    ``uses`` lists what it takes if known: ``vectors``, ``items``, ``sources``, ``types`` and ``known``.
    Items that are equal in all that it reads reach it once, with a weight, unless it uses
    ``copies``: it then gets every item in input order, and sees to copies and order itself.
    """

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        """Return a label for each item of ``data``."""


class Evaluator(Protocol):
    """Scores a partition. An optional ``needs`` tuple may list ``truth``, ``vectors`` and ``labels``."""

    def evaluate(self, trial: Trial, context: Context) -> Mapping[str, float | None]:
        """Return scores by name, with None for one that is undefined here."""


class Labeller(Protocol):
    """Names clusters."""

    def label(self, items: Items, clusters: Ints, context: Context) -> Naming:
        """Name the clusters, which are numbered from 0, and merge any that prove to be the same."""
