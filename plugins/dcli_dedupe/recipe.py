"""Load, embed if need be, and cluster, in one process."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import dcli
from dcli import InputError, UsageError, defaults, registry

if TYPE_CHECKING:
    from dcli import Assignments, Clusterer, Embedder, Inputs, Items, ReadOptions, Rows, RunOptions
    from dcli.links import Link
    from dcli.sources import Input
    from dcli_dedupe.result import Result

ALGO = "resolve"


def load_rows(inputs: Inputs | Items, reading: ReadOptions) -> Rows:
    rows = dcli.load(inputs, **reading)
    if not isinstance(rows, dcli.Rows):
        raise InputError(f"the input holds {rows.unit}, not rows", hint="use `dcli match` or `dcli group`")
    return rows


def assign(
    inputs: Inputs | Items,
    embedder: Embedder | str | None = None,
    algo: Clusterer | str = ALGO,
    *,
    k: int | None = None,
    links: Iterable[Link] | None = None,
    known: Mapping[str, int] | None = None,
    **run: Unpack[RunOptions],
) -> Assignments:
    """Return each row's cluster. Rows are embedded only if an embedder is named or the clusterer needs one."""
    from dcli.clustering import needs, reads

    rows, clusterer = load_rows(inputs, {}), registry.configured("clusterer", algo)
    embedded = len(rows) and (embedder or "vectors" in needs(clusterer))
    data = dcli.embed(rows, embedder or defaults.EMBEDDERS["rows"], **run) if embedded else rows
    if not len(rows) and "items" not in reads(clusterer):
        clusterer = ALGO
    return dcli.cluster(data, clusterer, k=k, items=rows, links=links, known=known, **run)


def deduplicate(
    inputs: Inputs | Items,
    embedder: Embedder | str | None,
    algo: Clusterer | str,
    k: int | None,
    links: Iterable[Link] | None,
    known: Input | None,
    reading: ReadOptions,
    run: RunOptions,
) -> Result:
    from dcli_dedupe.result import Result

    rows, earlier = load_rows(inputs, reading), None
    if known is not None:
        if hasattr(rows, "parts"):
            raise UsageError("--known does not run on a cluster", hint="leave out --scheduler")
        from dcli_dedupe.known import after_known

        rows, earlier = after_known(rows, known, reading, dcli.Context(**run))
    assignments = assign(rows, embedder, algo, k=k, links=links, known=earlier.clusters if earlier else None, **run)
    return Result(rows, earlier.keep_scores(assignments) if earlier else assignments)


def dedupe(
    inputs: Inputs | Items,
    embedder: Embedder | str | None = None,
    algo: Clusterer | str = ALGO,
    *,
    k: int | None = None,
    links: Iterable[Link] | None = None,
    known: Input | None = None,
    reading: ReadOptions | None = None,
    **run: Unpack[RunOptions],
) -> Any:
    """Return the rows with ``cluster`` and ``score`` columns: a frame for a frame, else a `dcli.Table`.

    ``reading`` holds the input flags, as in ``{"id": "customer"}``. ``known`` is an earlier result,
    whose rows come first and keep their clusters.
    """
    from dcli.frames import like

    return like(inputs, deduplicate(inputs, embedder, algo, k, links, known, reading or {}, run).table())
