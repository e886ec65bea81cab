"""The keys that several rows share, by key and by row."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array, in_threads, inner_kernel, prefetch

KEY = np.dtype([("start", "i8"), ("size", "i4"), ("information", "f4")])
"""Where a key's rows are among the postings, and minus the log of their share of all rows."""


class Index(NamedTuple):
    keys: Array
    """Rarest first."""
    postings: Array
    """The rows of each key, one key after another."""
    row_keys: Array
    """The keys of each row in their order, one row after another."""
    row_bounds: Array
    scale: Array
    """Discounts rows with many keys, which share some with anything."""


@inner_kernel
def _list_shared(keys: Array, shift: np.uint64, postings: Array, sizes: Array) -> int:
    """Given sorted keys, list the rows of those that several rows share and how many each has. Return their count."""
    mask = (np.uint64(1) << shift) - np.uint64(1)
    start = end = shared = 0
    for i in range(len(keys)):  # Without branches, which could not be predicted.
        following = keys[i + 1] if i + 1 < len(keys) else ~keys[i]
        postings[end] = keys[i] & mask
        end += following != keys[i]
        sizes[shared], last = end - start, following >> shift != keys[i] >> shift
        shared += last & (end - start > 1)
        end -= last & (end - start == 1)
        start = end if last else start
    return shared


def _postings(runs: list[Array], count: int, context: Context) -> tuple[Array, Array]:
    """Merge the runs, one range of hashes at a time. Return the postings, and how many each key has."""
    shift = count.bit_length()
    cuts = np.array([2**64 * i // len(runs) >> shift << shift for i in range(1, len(runs))], np.uint64)

    def merge(pieces: tuple[Array, ...]) -> tuple[Array, Array]:
        keys = np.concatenate(pieces)
        keys.sort()
        rows, sizes = np.empty((2, len(keys)), np.int32)
        shared = _list_shared(keys, np.uint64(shift), rows, sizes)
        return rows[: sizes[:shared].sum()], sizes[:shared].copy()

    ranges = zip(*(np.split(run, np.searchsorted(run, cuts)) for run in runs), strict=True)
    postings, end, sizes = np.empty(sum(map(len, runs)), np.int32), 0, []
    for rows, some in in_threads(merge, ranges, context):
        postings[end : end + len(rows)], end = rows, end + len(rows)
        sizes.append(some)
    return postings[:end], np.concatenate(sizes)


@inner_kernel
def _count(postings: Array, counts: Array) -> None:
    for row in postings:
        counts[row] += 1


@inner_kernel
def _list_by_row(keys: Array, postings: Array, low: int, high: int, places: Array, row_keys: Array) -> None:
    """Write the keys of the rows from ``low`` up to ``high``, each at its row's place, which moves on."""
    for number, key in enumerate(keys):
        prefetch(postings, keys[min(number + 16, len(keys) - 1)].start)
        for row in postings[key.start : key.start + key.size]:
            if low <= row < high:
                row_keys[places[row]] = number
                places[row] += 1


def invert(runs: list[Array], count: int, context: Context) -> Index:
    """Index all ``count`` rows, given what `keys_of` says of each range of them. The list is emptied."""
    postings, sizes = _postings(runs, count, context)
    runs.clear()
    order = np.argsort(np.minimum(sizes, 2**16 - 1).astype(np.uint16), kind="stable")
    keys = np.empty(len(sizes), KEY)
    keys["start"], keys["size"] = (np.cumsum(sizes) - sizes)[order], sizes[order]
    keys["information"] = np.log((count + 10) / keys["size"])

    held, row_keys = np.zeros(count, np.int16), np.empty(len(postings), np.uint32)
    _count(postings, held)
    bounds = np.append(0, np.cumsum(held))
    places, ranges = bounds.copy(), pairwise(count * i // context.jobs for i in range(context.jobs + 1))
    list(in_threads(lambda rows: _list_by_row(keys, postings, *rows, places, row_keys), ranges, context))
    return Index(keys, postings, row_keys, bounds, ((1.0 + held) ** -0.3).astype(np.float32))
