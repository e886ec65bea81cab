"""The second step: from items to vectors, a chunk at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Unpack

import numpy as np

from dcli import defaults, registry
from dcli.arrays import encoded, first_not_finite, fold
from dcli.context import Context, RunOptions
from dcli.data import Floats, Vectors
from dcli.errors import InputError, PluginError, UsageError
from dcli.items import Facts, Items
from dcli.joined import parse_embedder
from dcli.loading import load
from dcli.output import Output, open_output
from dcli.protocols import Embedder, Encoder
from dcli.sources import Inputs
from dcli.streams import jsonl, npy

CHUNK = 8192


def fit(embedder: Embedder, items: Items, context: Context) -> Encoder:
    """Fit an embedder, if it takes items of this unit."""
    units = getattr(embedder, "units", None)
    if units and items.unit not in units:
        name = registry.name_of(embedder)
        raise UsageError(f"the embedder {name!r} does not take {items.unit}", hint=f"use --unit {units[0]}")
    return registry.configured("embedder", embedder).fit(items, context)  # type: ignore[no-any-return]


class _Job:
    """An embedder fitted to items, whose vectors are still to be computed."""

    def __init__(self, items: Items, choice: Embedder | str | None, context: Context) -> None:
        if not len(items):
            raise InputError(f"the input has no {items.unit}", hint="there is nothing to embed")
        choice = choice or defaults.EMBEDDERS[items.unit]
        if isinstance(choice, str):
            choice = parse_embedder(choice, lambda name: registry.plugin("embedder", name))
        self.items, self.context, self.name = items, context, registry.name_of(choice)
        self.encoder = fit(choice, items, context)

    def facts(self) -> Facts:
        types = self.encoder.types(self.items) if hasattr(self.encoder, "types") else None
        return self.items.facts() | ({} if types is None else {"type": list(types)})

    def _transform(self, positions: list[int]) -> Floats:
        vectors = np.asarray(self.encoder.transform(self.items.take(positions)), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(positions) or first_not_finite(vectors) is not None:
            raise PluginError(f"the embedder {self.name!r} did not return one finite vector an item")
        return vectors

    def chunks(self) -> Iterator[Floats]:
        """Yield the vectors in order. Copies are embedded once, and held only until the last one is out."""
        first, kinds = fold(encoded(self.items.contents()))
        last = np.zeros_like(first)
        np.maximum.at(last, kinds, np.arange(len(kinds)))
        held: dict[int, Floats] = {}
        for start in self.context.progress(range(0, len(kinds), CHUNK), "Embedding"):
            chunk = kinds[start : start + CHUNK]
            present = np.unique(chunk)
            new = present[first[present] >= start]
            if len(new):
                held.update(zip(new.tolist(), map(np.array, self._transform(first[new].tolist())), strict=True))
            yield np.stack([held[kind] for kind in chunk.tolist()])
            for kind in present[last[present] < start + CHUNK].tolist():
                del held[kind]


def embed(items: Items | Inputs, embedder: Embedder | str | None = None, **run: Unpack[RunOptions]) -> Vectors:
    """Return a vector for each item. ``embedder`` is a plugin, its name, or names joined as ``"a+b"``."""
    job = _Job(load(items), embedder, Context(**run))
    return Vectors(np.concatenate(list(job.chunks())), job.items.ids, job.items.unit, job.name, job.facts())


def embed_to(
    output: Output,
    items: Items | Inputs,
    embedder: Embedder | str | None = None,
    format: Literal["npy", "jsonl"] = "npy",
    **run: Unpack[RunOptions],
) -> None:
    """Like `embed`, but write each chunk as it is ready, so that memory does not grow with the vectors."""
    with open_output(output, binary=format == "npy") as stream:
        job = _Job(load(items), embedder, Context(**run))
        if format == "npy":
            npy.write_array(job.chunks(), len(job.items), stream)
            npy.write_trailer(job.items.ids, job.facts(), job.items.unit, job.name, stream)
        else:
            jsonl.write(_records(job), stream)


def _records(job: _Job) -> Iterator[dict[str, Any]]:
    types = job.facts().get("type")
    vectors = (vector for chunk in job.chunks() for vector in chunk)
    for i, (record, vector) in enumerate(zip(job.items.records(), vectors, strict=True)):
        yield record | ({"type": types[i]} if types else {}) | {"vector": vector.tolist()}
