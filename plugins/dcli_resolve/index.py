"""The keys that several rows share, by key and by row."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array, in_threads, inner_kernel, prefetch

MOST_KEYS = 64
_START_BITS = 36
_TALLY = np.dtype([("spent", "u2"), ("taken", "u1"), ("held", "u1")])
_SHELF = np.dtype([("place", "i8"), ("room", "u2"), ("scale", "u2")])


class Index(NamedTuple):
    postings: Array
    """The rows of each key, one key after another. In its low bits each has its ``scale``, which spares a look-up."""
    row_keys: Array
    """The rarest keys of each row, which `unpack` reads, one row after another."""
    row_bounds: Array
    scale: Array
    """Discounts rows with many keys, which share some with anything."""
    scale_bits: int
    sketches: Array
    budget: int
    """About how many postings a row's keys have, of which one key may account for half."""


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
    postings, end, sizes = np.empty(sum(map(len, runs)), np.uint32), 0, []
    for rows, some in in_threads(merge, ranges, context):
        postings[end : end + len(rows)], end = rows, end + len(rows)
        sizes.append(some)
    return postings[:end], np.concatenate(sizes)


@inner_kernel
def unpack(key: int) -> tuple[int, int]:
    """Return where a key's rows start among the postings, and how many they are."""
    return key & 2**_START_BITS - 1, key >> _START_BITS


@inner_kernel
def _allot(keys: Array, postings: Array, budget: int, tallies: Array) -> None:
    """Count each row's keys, and how many of its rarest it takes to spend the budget."""
    for number, key in enumerate(keys):
        prefetch(postings, unpack(keys[min(number + 16, len(keys) - 1)])[0])
        start, size = unpack(key)
        for row in postings[start : start + size]:
            tally = tallies[row]
            takes = (tally.spent < budget) & (tally.taken < MOST_KEYS)
            tally.spent += takes * min(size, budget // 2)
            tally.taken += takes
            tally.held += tally.held < 255


@inner_kernel
def _list_by_row(keys: Array, postings: Array, bits: int, shelves: Array, row_keys: Array) -> None:
    """Write each key for those of its rows that have room, and give the postings their scales."""
    for number, key in enumerate(keys):
        prefetch(postings, unpack(keys[min(number + 16, len(keys) - 1)])[0])
        start, size = unpack(key)
        rows = postings[start : start + size]
        for at, row in enumerate(rows):
            shelf = shelves[row]
            rows[at] = row << bits | shelf.scale
            if shelf.room:
                row_keys[shelf.place] = key
                shelf.place += 1
                shelf.room -= 1


def invert(runs: list[Array], sketches: Array, budget: int, context: Context) -> Index:
    """Index all rows, given what `keys_of` says of each range of them. The list is emptied."""
    count = len(sketches)
    postings, sizes = _postings(runs, count, context)
    runs.clear()
    keys = np.minimum(sizes, 2 ** (63 - _START_BITS) - 1).astype(np.int64) << _START_BITS | np.cumsum(sizes) - sizes
    keys.sort()
    tallies = np.zeros(count, _TALLY)
    _allot(keys, postings, budget, tallies)
    bounds = np.append(0, np.cumsum(tallies["taken"], dtype=np.int64))
    bits, shelves = min(8, 32 - count.bit_length()), np.empty(count, _SHELF)
    scale = np.ceil((2**bits - 1) * (1.0 + np.arange(256)) ** -0.3).astype(np.uint8)[tallies["held"]]
    shelves["place"], shelves["room"], shelves["scale"] = bounds[:-1], tallies["taken"], scale
    row_keys = np.empty(bounds[-1], np.int64)
    _list_by_row(keys, postings, bits, shelves, row_keys)
    return Index(postings, row_keys, bounds, scale, bits, sketches, budget)
