"""The third step: from vectors or items to assignments. It does once what every clusterer would repeat."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from dcli import defaults, registry
from dcli.arrays import codes, encoded, first_not_finite, fold, positions, refine, release, renumber
from dcli.context import Context, RunOptions
from dcli.data import Assignments, Clustering, Dataset, Floats, Ints, Vectors
from dcli.errors import InputError, PluginError, UsageError
from dcli.items import Facts, Items
from dcli.links import Link, Links, enforce, keep_known, locate
from dcli.partitions import origins
from dcli.protocols import Clusterer, Labeller

if TYPE_CHECKING:
    from numpy.typing import NDArray


def needs(clusterer: object) -> Collection[str]:
    return getattr(clusterer, "needs", ("vectors",))


def reads(clusterer: object) -> set[str]:
    """Return all that a clusterer needs or uses."""
    return {*needs(clusterer), *getattr(clusterer, "uses", ())}


def as_vectors(data: Vectors | NDArray[Any]) -> Vectors:
    """Return finite vectors, numbering those of a bare array."""
    if not isinstance(data, Vectors):
        array = np.ascontiguousarray(data, np.float32)
        if array.ndim != 2 or not array.shape[1]:
            raise InputError(f"the array has shape {array.shape}", hint="give one row of numbers an item")
        data = Vectors(array, [str(number) for number in range(len(array))])
    if (bad := first_not_finite(data.array)) is not None:
        raise InputError(f"the vector of {data.ids[bad]!r} holds NaN or infinity", hint="mend or drop that vector")
    return data


def cluster(
    data: Vectors | Items | NDArray[Any],
    algo: Clusterer | str | None = None,
    *,
    k: int | None = None,
    items: Items | None = None,
    links: Iterable[Link] | None = None,
    known: Mapping[str, int] | None = None,
    **run: Unpack[RunOptions],
) -> Assignments:
    """Cluster vectors, or items for a clusterer that reads fields. ``items`` adds content to vectors.

    ``links`` are ``(id, id, same)`` decisions that always hold. ``known`` gives the clusters that an
    earlier run gave some ids: these stay, and new clusters are numbered after them.
    """
    vectors, items = (None, data) if isinstance(data, Items) else (as_vectors(data), items)
    unit = (vectors and vectors.unit) or (None if items is None else items.unit)
    clusterer = registry.configured("clusterer", algo or defaults.CLUSTERERS[unit or "rows"])
    _check_inputs(clusterer, vectors, items)
    if vectors is not None and items is not None and items.ids != vectors.ids:
        items = items.take(positions(vectors.ids, items.ids, "items"))
    given = data if isinstance(data, Items) else vectors
    assert given is not None
    ids = given.ids
    facts = ({} if items is None else items.facts()) | ({} if vectors is None else vectors.facts)
    located = locate(links, ids, facts.get("source")) if links else None

    read = reads(clusterer)
    if read & {"k", "start"}:
        read |= reads(registry.find("clusterer", defaults.CLUSTERERS[unit or "rows"]))
    earlier = np.array([known.get(id_, -1) for id_ in ids], np.int64) if known else None
    dataset, first, kinds, distinct = _fold(ids, vectors, items, facts, read, located, earlier)
    dataset = replace(dataset, unit=unit, embedder=None if vectors is None else vectors.embedder)
    if vectors is not None:
        release(vectors.array)
    if k is not None and k < 1:
        raise UsageError(f"-k must be at least 1, not {k}", hint="leave it out to have it estimated")
    if k is not None and k > distinct:
        raise InputError(f"-k {k} is more than the {distinct} distinct items", hint="lower -k, or leave it out")
    context = Context(**run, k=k, links=located and located.moved(kinds))
    result = _run(clusterer, dataset, context)

    clusters = renumber(result.labels)[kinds]
    if result.apart is not None:
        clusters[np.asarray(result.apart, bool)[kinds]] = -1
    if vectors is not None and vectors.embedder and "vectors" in needs(clusterer) and k is None:
        # An embedder gives blank items zeros, and blanks are no evidence.
        clusters[(np.count_nonzero(dataset.vectors, axis=1) == 0)[kinds]] = -1
    if located:
        clusters = enforce(renumber(clusters), located)
    clusters = renumber(clusters)
    if earlier is not None:
        clusters = keep_known(clusters, earlier, located, ids)
    explain = result.explain
    return Assignments(
        ids,
        clusters,
        None if result.scores is None else np.asarray(result.scores, np.float32)[kinds],
        {key: facts.get(key, [None] * len(ids)) for key in ("table", "name") if unit == "columns"},
        result.cut,
        explain and (lambda left, right: explain(int(kinds[left]), int(kinds[right]))),
        result.pairs and (first[result.pairs[0]], first[result.pairs[1]], result.pairs[2]),
        result.details,
    )


def _check_inputs(clusterer: Clusterer, vectors: Vectors | None, items: Items | None) -> None:
    name = registry.name_of(clusterer)
    if vectors is None and "vectors" in needs(clusterer):
        raise InputError(f"the clusterer {name!r} needs vectors, but got items", hint="run `dcli embed` first")
    if items is None and "items" in needs(clusterer):
        raise InputError(
            f"the clusterer {name!r} needs items, but got only vectors",
            hint="pipe in `dcli load`, or add --items FILE",
        )


def _fold(
    ids: list[str],
    vectors: Vectors | None,
    items: Items | None,
    facts: Facts,
    read: set[str],
    links: Links | None,
    earlier: Ints | None,
) -> tuple[Dataset, Ints, Ints, int]:
    """Fold the items that are equal in all that is read.

    Return the dataset, where each of its items stands in the input, each input item's place in
    it, and how many differ in content alone.
    """
    array: Floats = vectors.array if vectors and "vectors" in read else np.empty((len(ids), 0), np.float32)
    items = items if "items" in read else None
    stated = {"sources": origins(facts.get("source", ())) or facts.get("table"), "types": facts.get("type")}
    marks: dict[str, Any] = {
        key: codes(values) for key, values in stated.items() if key in read and values and any(values)
    }
    if earlier is not None and "known" in read:
        marks["known"] = earlier
    if "copies" in read:
        every = np.arange(len(ids))
        return Dataset(ids, np.ones(len(ids), np.int64), array, items=items, **marks), every, every, len(ids)

    # Copies of an item share their fate even if rounding made their vectors differ.
    first, kinds = fold((row.tobytes() for row in array) if items is None else encoded(items.contents()))
    distinct, named = len(first), np.zeros(len(ids), np.int64)
    if links:  # Two copies that were called different must be able to part.
        ends = np.unique(links.different)
        named[ends] = 1 + codes([ids[i] for i in ends])
    first, kinds = refine(kinds, [*marks.values(), named])
    chosen = first.tolist()
    dataset = Dataset(
        [ids[i] for i in chosen],
        np.bincount(kinds),
        array[first],
        items=None if items is None else items.take(chosen),
        **{key: mark[first] for key, mark in marks.items()},
    )
    return dataset, first, kinds, distinct


def _run(clusterer: Clusterer, data: Dataset, context: Context) -> Clustering:
    if len(data) < 2 and not (len(data) and "vectors" not in needs(clusterer)):
        return Clustering(np.zeros(len(data), np.int64), np.ones(len(data)))
    if "start" in needs(clusterer) or ("k" in needs(clusterer) and context.k is None):
        starter = registry.plugin("clusterer", defaults.CLUSTERERS[data.unit or "rows"])
        start = renumber(starter.cluster(data, context).labels)
        context = replace(context, k=int(start.max()) + 1, start=start)
    result = clusterer.cluster(data, context)
    labels = np.asarray(result.labels)
    if labels.shape != (len(data),) or labels.dtype.kind not in "iu":
        raise PluginError(f"the clusterer {registry.name_of(clusterer)!r} did not return one integer an item")
    if result.scores is not None and not (np.shape(result.scores) == labels.shape and np.isfinite(result.scores).all()):
        raise PluginError(f"the clusterer {registry.name_of(clusterer)!r} did not return one finite score an item")
    return result


def label(assignments: Assignments, items: Items, labeller: Labeller | str, **run: Unpack[RunOptions]) -> Assignments:
    """Give each cluster of ``items`` a readable ``label``. A labeller may also merge clusters."""
    naming = registry.configured("labeller", labeller).label(items, assignments.clusters, Context(**run))
    names: list[str | None] = [naming.names[number] for number in naming.clusters]
    return replace(assignments, clusters=renumber(naming.clusters), facts=assignments.facts | {"label": names})
