"""The keys that several rows share, by key and by row."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array, in_threads, inner_kernel

MOST_KEYS = 64
_START_BITS = 34
_ENTRIES_A_TASK = 2**18
_TALLY = np.dtype([("spent", "u2"), ("taken", "u1"), ("held", "u1")])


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
def unpack(key: int) -> tuple[int, int]:
    """Return where a key's rows start among the postings, and how many they are."""
    return key & 2**_START_BITS - 1, key >> _START_BITS


@inner_kernel
def _list_shared(entries: Array, shift: np.uint64, postings: Array, keys: Array) -> int:
    """Given sorted entries of `keys_of`, list the keys that several rows share and those rows. Return the count."""
    mask = (np.uint64(1) << shift) - np.uint64(1)
    start = end = shared = 0
    for i in range(len(entries)):  # Without branches, which could not be predicted.
        following = entries[i + 1] if i + 1 < len(entries) else ~entries[i]
        postings[end] = entries[i] & mask
        end += following != entries[i]
        keys[shared], last = (end - start) << _START_BITS | start, following >> shift != entries[i] >> shift
        shared += last & (end - start > 1)
        end -= last & (end - start == 1)
        start = end if last else start
    return shared


@inner_kernel
def _regroup(keys: Array, postings: Array, out: Array) -> int:
    """Move the postings into the order of their keys, so that a pass over those reads on. Return their count."""
    end = 0
    for number, key in enumerate(keys):
        start, size = unpack(key)
        keys[number] += end - start
        for row in postings[start : start + size]:
            out[end] = row
            end += 1
    return end


def _postings(runs: list[Array], count: int, context: Context) -> tuple[Array, Array]:
    """Merge the runs, one range of hashes at a time. Return the postings, and the keys with the rarest first."""
    shift, parts = count.bit_length(), min(1 + sum(map(len, runs)) // _ENTRIES_A_TASK, 256)
    cuts = np.array([2**64 * i // parts >> shift << shift for i in range(1, parts)], np.uint64)

    def merge(pieces: tuple[Array, ...]) -> tuple[Array, Array]:
        entries = np.concatenate(pieces)
        entries.sort()
        (rows, grouped), keys = np.empty((2, len(entries)), np.uint32), np.empty(len(entries) // 2 + 1, np.int64)
        keys = np.sort(keys[: _list_shared(entries, np.uint64(shift), rows, keys)])
        return grouped[: _regroup(keys, rows, grouped)], keys

    ranges = zip(*(np.split(run, np.searchsorted(run, cuts)) for run in runs), strict=True)
    postings, end, found = np.empty(sum(map(len, runs)), np.uint32), 0, []
    for rows, keys in in_threads(merge, ranges, context):
        found.append(keys + end)
        postings[end : end + len(rows)], end = rows, end + len(rows)
    keys = np.concatenate(found)
    keys.sort()
    return postings[:end], keys


@inner_kernel
def _allot(keys: Array, postings: Array, low: int, budget: int, tallies: Array) -> None:
    """Count the keys of some rows from ``low`` on, and how many of its rarest each takes to spend the budget."""
    for key in keys:
        start, size = unpack(key)
        for row in postings[start : start + size]:
            if 0 <= row - low < len(tallies):
                tally = tallies[row - low]
                takes = (tally.spent < budget) & (tally.taken < MOST_KEYS)
                tally.spent += takes * min(size, budget // 2)
                tally.taken += takes
                tally.held += tally.held < 255


@inner_kernel
def _list_by_row(keys: Array, postings: Array, low: int, room: Array, ends: Array, row_keys: Array) -> None:
    """Write each key for those of its rows, from ``low`` on, that still have ``room`` before their ends."""
    for key in keys:
        start, size = unpack(key)
        for row in postings[start : start + size]:
            if 0 <= row - low < len(room) and room[row - low]:
                row_keys[ends[row] - room[row - low]] = key
                room[row - low] -= 1


@inner_kernel
def _add_scales(postings: Array, bits: int, scale: Array) -> None:
    for at, row in enumerate(postings):
        postings[at] = row << bits | scale[row]


def invert(runs: list[Array], sketches: Array, budget: int, context: Context) -> Index:
    """Index all rows, given what `keys_of` says of each range of them. The list is emptied."""
    count = len(sketches)
    postings, keys = _postings(runs, count, context)
    runs.clear()

    parts = [slice(*ends) for ends in pairwise(count * i // context.jobs for i in range(context.jobs + 1))]
    tallies = np.zeros(count, _TALLY)
    list(in_threads(lambda part: _allot(keys, postings, part.start, budget, tallies[part]), parts, context))
    room, bounds = tallies["taken"].copy(), np.append(0, np.cumsum(tallies["taken"], dtype=np.int64))
    row_keys, ends = np.empty(bounds[-1], np.int64), bounds[1:]
    list(in_threads(lambda part: _list_by_row(keys, postings, part.start, room[part], ends, row_keys), parts, context))

    bits = min(8, 32 - count.bit_length())
    scale = np.ceil((2**bits - 1) * (1.0 + np.arange(256)) ** -0.3).astype(np.uint8)[tallies["held"]]
    list(in_threads(lambda some: _add_scales(some, bits, scale), np.array_split(postings, context.jobs), context))
    return Index(postings, row_keys, bounds, scale, bits, sketches, budget)
