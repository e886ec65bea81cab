"""The second step: from items to vectors, a chunk at a time."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np

from dcli import defaults, registry
from dcli.arrays import encoded, first_not_finite, fold
from dcli.context import Context, RunOptions
from dcli.data import Floats, Vectors
from dcli.errors import InputError, PluginError, UsageError
from dcli.items import Facts, Items
from dcli.joined import Joined, parse_embedder
from dcli.loading import load
from dcli.output import Output, open_output
from dcli.protocols import Embedder, Encoder
from dcli.sources import Inputs
from dcli.streams import jsonl, npy

Folder: TypeAlias = str | os.PathLike[str] | None

CHUNK = 8192
_HELD_BYTES = 2**25
"""Room for the vectors of items that have a copy further on. Beyond it, a copy is embedded again."""


@dataclass(frozen=True)
class _Checked:
    """Refuses what a faulty encoder returns, before it is cached or written."""

    encoder: Encoder
    name: str

    def transform(self, items: Items) -> Floats:
        vectors = np.asarray(self.encoder.transform(items), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(items) or first_not_finite(vectors) is not None:
            raise PluginError(f"the embedder {self.name!r} did not return one finite vector an item")
        return vectors

    def __getattr__(self, name: str) -> object:
        return getattr(self.encoder, name)


def fit(embedder: Embedder, items: Items, context: Context) -> Encoder:
    """Fit an embedder, if it takes items of this unit. Items that are on a cluster have it fitted there."""
    units, name = getattr(embedder, "units", None), registry.name_of(embedder)
    if units and items.unit not in units:
        raise UsageError(f"the embedder {name!r} does not take {items.unit}", hint=f"use --unit {units[0]}")
    embedder = registry.configured("embedder", embedder)
    if isinstance(embedder, Joined):  # Each of its parts comes through here.
        return embedder.fit(items, context)
    encoder = _Checked(items.fit(embedder, context) if hasattr(items, "fit") else embedder.fit(items, context), name)
    if context.cache is None:
        return encoder
    from dcli.cache import cached

    return cached(encoder, embedder, items, context.cache, context)


class _Job:
    """An embedder fitted to items, whose vectors are still to be computed."""

    def __init__(self, items: Items, choice: Embedder | str | None, cache: Folder, run: RunOptions) -> None:
        if not len(items):
            raise InputError(f"the input has no {items.unit}", hint="there is nothing to embed")
        choice = choice or defaults.EMBEDDERS[items.unit]
        if isinstance(choice, str):
            choice = parse_embedder(choice, lambda name: registry.plugin("embedder", name))
        self.items, self.context, self.name = items, Context(**run), registry.name_of(choice)
        if cache is not None:
            from dcli.cache import Cache

            self.context = replace(self.context, cache=Cache(cache))
        self.encoder = fit(choice, items, self.context)

    def facts(self) -> Facts:
        types = self.encoder.types(self.items) if hasattr(self.encoder, "types") else None
        return self.items.facts() | ({} if types is None else {"type": list(types)})

    def chunks(self) -> Iterator[Floats]:
        """Yield the vectors in order. Copies are embedded once, and held only until the last one is out."""
        first, kinds = fold(encoded(self.items.contents()))
        last = np.zeros_like(first)
        np.maximum.at(last, kinds, np.arange(len(kinds)))
        held: dict[int, Floats] = {}
        size = max(CHUNK, getattr(self.items, "batch", 0))
        for start in self.context.progress(range(0, len(kinds), size), "Embedding"):
            chunk = kinds[start : start + size].tolist()
            present = dict.fromkeys(chunk)
            ready = {kind: held.pop(kind) for kind in present if kind in held}
            if new := [kind for kind in present if kind not in ready]:
                ready.update(zip(new, self.encoder.transform(self.items.take(first[new].tolist())), strict=True))
            vectors = np.stack([ready[kind] for kind in chunk])
            recurring = [kind for kind in ready if last[kind] >= start + size]
            held |= {
                kind: ready[kind].copy() for kind in recurring[: _HELD_BYTES // (vectors[0].nbytes + 200) - len(held)]
            }
            del ready
            yield vectors
        if (cache := self.context.cache) and cache.found + cache.made:
            self.context.note(f"{cache.found:,} vectors from the cache, {cache.made:,} new")


def embed(
    items: Items | Inputs, embedder: Embedder | str | None = None, *, cache: Folder = None, **run: Unpack[RunOptions]
) -> Vectors:
    """Return a vector for each item. ``embedder`` is a plugin, its name, or names joined as ``"a+b"``.

    ``cache`` is a folder that keeps vectors, so that a later run computes only those that are new.
    """
    job = _Job(load(items), embedder, cache, run)
    return Vectors(np.concatenate(list(job.chunks())), job.items.ids, job.items.unit, job.name, job.facts())


def embed_to(
    output: Output,
    items: Items | Inputs,
    embedder: Embedder | str | None = None,
    format: Literal["npy", "jsonl"] = "npy",
    *,
    cache: Folder = None,
    **run: Unpack[RunOptions],
) -> None:
    """Like `embed`, but write each chunk as it is ready, so that memory does not grow with the vectors."""
    with open_output(output, binary=format == "npy") as stream:
        job = _Job(load(items), embedder, cache, run)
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
