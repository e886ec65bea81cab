"""Finds the few rows that are worth comparing with each row, through an inverted index of rare keys."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dcli_graph.kernels import Array, inner_kernel, kernel
from dcli_graph.neighbours import keep_best
from dcli_resolve.records import BASE, Records

_AFFIX = 4
_PAIRED_FIELDS = 8
_POWERS = np.array([pow(int(BASE), length, 2**64) for length in range(64)], np.uint64)
_MIX = np.uint64(0xBF58476D1CE4E5B9)


class Index(NamedTuple):
    postings: Array
    """The rows of each key that several rows share, one key after another."""
    row_keys: Array
    """Where each row's keys start in the next two arrays."""
    key_start: Array
    key_size: Array
    scale: Array
    """Discounts rows with many keys, which share some with anything."""


@inner_kernel
def _hash(text: Array, start: int, seed: int) -> np.uint64:
    total = np.uint64(seed)
    for i in range(start, start + _AFFIX):
        total = total * BASE + np.uint64(text[i])
    return total


@inner_kernel
def _row_keys(records: Records, row: int, common: Array, keys: Array) -> int:
    """Write a row's keys, as far as there is room, and return their count.

    They are its words, their first and last letters, each two neighbours run together, whole values,
    and pairs of values that are too common to find a row by alone.
    """
    made = paired = 0
    previous = np.uint64(0)
    for field in range(records.cells.shape[1]):
        if records.cells[row, field] < 0 or made > len(keys) - 64:
            continue
        value, whole = records.values[records.cells[row, field]], np.uint64(0)
        for at in range(value.first_word, value.first_word + min(value.words, (len(keys) - made) // 8)):
            word = records.words[records.value_words[at]]
            power = _POWERS[min(word.length, len(_POWERS) - 1)]
            keys[made], keys[made + 1] = word.hash, previous * power + word.hash
            made += 2
            if word.length >= _AFFIX:
                keys[made] = _hash(records.text, word.start, 1)
                keys[made + 1] = _hash(records.text, word.start + word.length - _AFFIX, 2)
                made += 2
            previous, whole = word.hash, whole * power + word.hash
        keys[made] = whole
        made += value.words > 2
        if paired < len(common) and value.information > 0.15 and records.total ** (1 - value.information) > 20:
            common[paired] = whole * (whole + _MIX)
            for other in range(paired):
                keys[made + other] = common[other] + common[paired]
            made, paired = made + paired, paired + 1
    return made


@kernel
def _keys(records: Records, start: int, stop: int, row_bits: int) -> Array:
    """Return the hashed keys of a range of rows, each with its row in the low bits."""
    own, common = np.empty(2048, np.uint64), np.empty(_PAIRED_FIELDS, np.uint64)
    count = 0
    for row in range(start, stop):
        count += _row_keys(records, row, common, own)
    keys, shift = np.empty(count, np.uint64), np.uint64(row_bits)
    for row in range(start, stop):
        for i in range(_row_keys(records, row, common, own)):
            count -= 1
            keys[count] = ((own[i] ^ own[i] >> np.uint64(31)) * _MIX) >> shift << shift | np.uint64(row)
    return keys


@kernel
def _shared(keys: Array, row_bits: int, bounds: Array) -> tuple[Array, Array]:
    """Given sorted keys, return the rows of those that several rows share, and where each key's rows start."""
    shift = np.uint64(row_bits)
    mask = (np.uint64(1) << shift) - np.uint64(1)
    postings = np.empty(len(keys), np.int32)
    size = shared = 0
    for i in range(len(keys)):
        if i == 0 or keys[i] != keys[i - 1]:
            postings[size] = keys[i] & mask
            size += 1
        if i + 1 == len(keys) or keys[i + 1] >> shift != keys[i] >> shift:
            if size - bounds[shared] > 1:
                shared += 1
                bounds[shared] = size
            size = bounds[shared]
    return postings[:size], bounds[: shared + 1].copy()


@kernel
def _by_row(postings: Array, bounds: Array, count: int) -> tuple[Array, Array, Array, Array]:
    row_keys, scale, size = np.zeros(count + 1, np.int64), np.zeros(count, np.float32), len(postings)
    for row in postings:
        row_keys[row + 1] += 1
    for row in range(count):
        scale[row] = (1 + row_keys[row + 1]) ** -0.3
        row_keys[row + 1] += row_keys[row]
    key_start, key_size, filled = np.empty(size, bounds.dtype), np.empty(size, np.int32), row_keys.copy()
    for key in range(len(bounds) - 1):
        for row in postings[bounds[key] : bounds[key + 1]]:
            key_start[filled[row]], key_size[filled[row]] = bounds[key], bounds[key + 1] - bounds[key]
            filled[row] += 1
    return row_keys, key_start, key_size, scale


def keys_of(records: Records, first_row: int = 0) -> Array:
    """Return the keys of the records, which are the rows from ``first_row`` on."""
    keys = _keys(records, 0, len(records.cells), records.total.bit_length())
    if first_row:
        keys += np.uint64(first_row)
    return keys


def invert(keys: Array, count: int) -> Index:
    """Index the keys of all ``count`` rows, sorting them in place."""
    keys.sort()
    bounds = np.zeros(len(keys) // 2 + 2, np.int32 if len(keys) < 2**31 else np.int64)
    postings, bounds = _shared(keys, count.bit_length(), bounds)
    del keys
    return Index(postings, *_by_row(postings, bounds, count))


@kernel
def search(index: Index, sources: Array, rows: Array, k: int, budget: int) -> Array:
    """Return up to ``k`` candidates for each of ``rows``, padded with -1, after reading about ``budget`` postings.

    Half the places go to the best rows of other sources, which a source's own look-alikes would crowd out.
    """
    count = len(index.scale)
    found, best = np.full((len(rows), k), -1, np.int32), np.empty(k, np.float32)
    own, own_best = np.empty(k, np.int32), np.empty(k, np.float32)
    totals, touched = np.zeros(count, np.float32), np.empty(2 * budget + 1, np.int32)
    order, sizes = np.empty(64, np.int64), np.empty(64, np.float32)
    for place, row in enumerate(rows):
        sizes[:] = -np.inf
        for key in range(index.row_keys[row], index.row_keys[row + 1]):
            if -index.key_size[key] > sizes[-1]:
                keep_best(order, sizes, key, -index.key_size[key])
        spent = reached = 0
        for key in order[: min(64, index.row_keys[row + 1] - index.row_keys[row])]:
            first, size = index.key_start[key], index.key_size[key]
            weight = np.float32(np.log((count + 10) / size)) ** 3  # One rare key beats many that a crowd shares.
            if size > budget // 2:
                first += np.int32((row * 2654435761) % (size - budget // 2 + 1))
                size = budget // 2
            for other in index.postings[first : first + size]:
                touched[reached] = other
                reached += totals[other] == 0
                totals[other] += weight
            spent += size
            if spent >= budget:
                break
        mine = found[place]
        best[:], own_best[:] = 0, 0
        for other in touched[:reached]:
            score = totals[other] * index.scale[other]
            totals[other] = 0
            if sources[other] != sources[row]:
                if score > best[-1]:
                    keep_best(mine, best, other, score)
            elif score > own_best[-1] and other != row:
                keep_best(own, own_best, other, score)
        for i in range(k // 2):
            best[i] = np.inf if best[i] > 0 else 0
        for i in range(k):
            if own_best[i] > best[-1]:
                keep_best(mine, best, own[i], own_best[i])
    return found
