"""Small array routines that the steps share."""

from __future__ import annotations

import mmap
from collections.abc import Hashable, Iterable, Sequence
from hashlib import blake2b
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from dcli.data import Floats, Ints
from dcli.errors import InputError


def codes(values: Sequence[str | None]) -> Ints:
    """Number values in their sorted order, so that the numbers do not depend on the order of the items."""
    number = {value: i for i, value in enumerate(sorted(set(values), key=lambda v: (v is None, v)))}
    return np.fromiter(map(number.__getitem__, values), np.int64, len(values))


def _firsts(kinds: Ints) -> Ints:
    """Return where each kind first stands."""
    first = np.full(kinds.max(initial=-1) + 1, len(kinds))
    np.minimum.at(first, kinds, np.arange(len(kinds)))
    return first


def renumber(labels: ArrayLike) -> Ints:
    """Number clusters from 0 in order of first appearance. Each negative label becomes a cluster of its own."""
    labels = np.array(labels, np.int64)
    places, outliers = np.arange(len(labels)), labels < 0
    if labels.max(initial=0) > 2 * len(labels):
        labels = np.unique(labels, return_inverse=True)[1]
    shifted = np.maximum(labels + 1, 0)
    leaders = np.where(outliers, places, _firsts(shifted)[shifted])
    numbers: Ints = np.cumsum(leaders == places) - 1
    return numbers[leaders]


def fold(keys: Iterable[bytes]) -> tuple[Ints, Ints]:
    """Find equal keys. Return where one of each kind stands, in an order set by content, and each key's kind."""
    digests = np.frombuffer(b"".join([blake2b(key, digest_size=16).digest() for key in keys]), "S16")
    _, first, kinds = np.unique(digests, return_index=True, return_inverse=True)
    return first, kinds


def refine(kinds: Ints, keys: Iterable[Ints], *, tied: bool = False) -> tuple[Ints, Ints]:
    """Split kinds, numbered from 0, by whole keys. Return where each new kind first stands, and each item's kind.

    The new kinds are in the order of the old ones, and then of the keys. ``tied`` says that no item is alone.
    """
    combined, keys = kinds, iter(keys)
    for key in keys:
        if span := int(key.max(initial=0)) - (low := int(key.min(initial=0))):
            if span > 2**31:
                key, low, span = np.unique(key, return_inverse=True)[1], 0, len(key)
            if (int(combined.max()) + 1) * (span + 1) > 2**62:
                combined = np.unique(combined, return_inverse=True)[1]
                if not tied:
                    return _refine_ties(combined, chain([key], keys))
            combined = combined * (span + 1) + (key - low)
    if combined is not kinds:
        kinds = np.unique(combined, return_inverse=True)[1]
    return _firsts(kinds), kinds


def _refine_ties(kinds: Ints, keys: Iterable[Ints]) -> tuple[Ints, Ints]:
    """Do as `refine` does, but sort only the items that share their kind."""
    shared = np.bincount(kinds) > 1
    tied = np.flatnonzero(shared[kinds])
    first, within = refine(np.cumsum(shared)[kinds[tied]] - 1, (key[tied] for key in keys), tied=True)
    places = np.cumsum(np.bincount(kinds[tied[first]], minlength=len(shared)))[kinds]
    places[tied] = within + 1
    kinds = np.cumsum(~shared)[kinds] + places - 1
    return _firsts(kinds), kinds


def encoded(texts: Iterable[str]) -> Iterable[bytes]:
    return (text.encode(errors="surrogatepass") for text in texts)


def unit_length(vectors: Floats) -> Floats:
    """Scale rows to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1).astype(np.float32)[:, None]
    return scaled


def first_not_finite(vectors: Floats) -> int | None:
    """Return the position of the first vector that holds NaN or infinity."""
    bad = np.flatnonzero(~np.isfinite(vectors.sum(axis=1, dtype=np.float64)))
    return int(bad[0]) if len(bad) else None


def release(array: Floats) -> None:
    """Give back the memory that reading a file mapped read-only took. The array stays valid."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and memoryview(owner).readonly and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def positions(wanted: Sequence[Hashable], ids: Sequence[Hashable], what: str) -> list[int]:
    """Find each wanted id among the ids of ``what``."""
    where = {id_: i for i, id_ in enumerate(ids)}
    try:
        return [where[id_] for id_ in wanted]
    except KeyError as error:
        raise InputError(
            f"the {what} lack the id {error}", hint="make both from the same input, with the same input flags"
        ) from None
