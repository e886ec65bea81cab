"""Fits an embedder on the workers, and has them transform the rows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

import numpy as np

from dcli import Context, DcliError, Embedder, Encoder, Floats, InputError, Items, Rows
from dcli_dask.cluster import Future
from dcli_dask.rows import TASK_ROWS, RemoteRows


class _Model:
    """An embedder whose vectors depend on the item alone. It travels unloaded, and each worker loads its own."""

    def __init__(self, embedder: Embedder, sample: Rows, context: Context, fingerprint: str) -> None:
        self.recipe, self.fingerprint = (embedder, sample, context), fingerprint
        self._lock, self._loaded = Lock(), list[Encoder]()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Model, (*self.recipe, self.fingerprint)

    def __getattr__(self, name: str) -> Any:
        if name not in ("transform", "types"):
            raise AttributeError(name)
        embedder, sample, context = self.recipe
        with self._lock:
            self._loaded = self._loaded or [embedder.fit(sample, context)]
        if getattr(self._loaded[0], "fingerprint", None) != self.fingerprint:
            raise DcliError("the workers' models differ", hint="give all the same model files, and one --device")
        return getattr(self._loaded[0], name)


def _fit(cells: dict[str, Sequence[str]], named: Rows, embedder: Embedder, context: Context) -> Any:
    rows = replace(named, fields=cells)
    encoder = embedder.fit(rows, context)
    if (fingerprint := getattr(encoder, "fingerprint", None)) is None:
        return encoder
    model = _Model(embedder, rows.take([0]), context, fingerprint)
    model._loaded = [encoder]
    return model


def _traits(encoder: Any) -> tuple[str | None, bool]:
    return getattr(encoder, "fingerprint", None), hasattr(encoder, "types")


def _embed(encoder: Any, cells: dict[str, Sequence[str]], named: Rows, method: str) -> Any:
    return getattr(encoder, method)(replace(named, fields=cells))


def _named(rows: RemoteRows) -> Rows:
    return Rows(rows.ids, {}, rows.sources, evidence=rows.evidence)


@dataclass(frozen=True)
class _RemoteEncoder:
    encoder: Future
    fingerprint: str | None
    typed: bool

    def _each(self, method: str, rows: Items) -> list[Any]:
        assert isinstance(rows, RemoteRows)
        cluster = rows.store.cluster
        tasks = (
            cluster.deal(_embed, self.encoder, chunk.gather(), named=_named(chunk), method=method)
            for chunk in rows.chunks(TASK_ROWS)
        )
        return list(cluster.results(tasks))

    def transform(self, items: Items) -> Floats:
        return np.concatenate(self._each("transform", items))

    def types(self, items: Items) -> Sequence[str] | None:
        return [kind for some in self._each("types", items) for kind in some] if self.typed else None


def fit(embedder: Embedder, rows: RemoteRows, context: Context) -> Encoder:
    """Fit to one row if that gives a fingerprint. An embedder that learns from the rows gets all, on one worker."""
    cluster = rows.store.cluster
    there = Context(seed=context.seed, jobs=1, device=context.device, quiet=True)  # A task has one thread.

    def fitted_to(some: RemoteRows) -> _RemoteEncoder:
        encoder = cluster.submit(_fit, some.gather(), named=_named(some), embedder=embedder, context=there)
        return _RemoteEncoder(encoder, *cluster.result(cluster.submit(_traits, encoder)))

    with suppress(InputError):  # One row may be too few to learn from.
        if (encoder := fitted_to(rows.take([0]))).fingerprint is not None:
            return encoder
    return fitted_to(rows)
