"""Finds the few rows that are worth comparing with each row, through an inverted index of rare keys."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, inner_kernel, prefetch
from dcli_graph.neighbours import keep_best
from dcli_resolve.index import Index

CANDIDATES = 16
_FOUND = np.dtype([("row", "i4"), ("overlap", "f4")])
"""``overlap`` is the information in all the keys that two rows share, for the number of keys that they have."""

_MOST_KEYS = 64
_SLOTS = np.uint32(4096)


@inner_kernel
def _prefetch(index: Index, rows: Array, place: int) -> None:
    """Ask for what the next two rows will read, as the search otherwise spends its time waiting for memory."""
    for ahead in range(1, min(3, len(rows) - place)):
        start, stop = index.row_bounds[rows[place + ahead]], index.row_bounds[rows[place + ahead] + 1]
        for at in range(start, min(stop, start + (12 if ahead == 1 else _MOST_KEYS))):
            if ahead == 1:
                prefetch(index.postings, index.keys[index.row_keys[at]].start)
            else:
                prefetch(index.keys, index.row_keys[at])


@inner_kernel
def _read(index: Index, sources: Array, row: int, totals: Array, read: Array) -> int:
    """List the postings of a row's rarest keys in ``read``, until it is half full, and return their count.

    Their weights are added up by row in ``totals``.
    """
    spent, budget = 0, len(read) // 2
    for at in range(index.row_bounds[row], min(index.row_bounds[row + 1], index.row_bounds[row] + _MOST_KEYS)):
        key = index.keys[index.row_keys[at]]
        first, size = key.start, min(key.size, budget // 2)
        weight = key.information * key.information * key.information  # One rare key beats many that a crowd shares.
        if size < key.size:
            first += (row * 2654435761) % (key.size - size + 1)
        for other in index.postings[first : first + size]:
            prefetch(index.scale, other)
            prefetch(sources, other if len(sources) else 0)
            totals[other] += weight
            read[spent] = other
            spent += 1
        if spent >= budget:
            break
    totals[row] = 0
    return spent


@inner_kernel
def _choose(index: Index, sources: Array, row: int, totals: Array, read: Array, chosen: Array, best: Array) -> None:
    """Put the best of the rows that were read into ``chosen[0]``, and clear their totals.

    Half the places go to the best rows of other sources, which a source's own look-alikes would crowd out.
    """
    k = chosen.shape[1]
    for i in range(k):
        chosen[0, i], best[0, i], best[1, i] = -1, 0, 0
    for other in read:
        score, own = totals[other] * index.scale[other], int(len(sources) > 0 and sources[other] == sources[row])
        totals[other] = 0
        if score > best[own, k - 1]:
            keep_best(chosen[own], best[own], other, score)
    for i in range(k // 2):
        best[0, i] = np.inf if best[0, i] > 0 else 0
    for i in range(k):
        if best[1, i] > best[0, k - 1]:
            keep_best(chosen[0], best[0], chosen[1, i], best[1, i])


@inner_kernel
def _measure(index: Index, row: int, found: Array, held: Array) -> None:
    """Fill in the candidates' overlap. ``held`` is zeros. Two keys now and then share a slot, which is close enough."""
    own = index.row_keys[index.row_bounds[row] : index.row_bounds[row + 1]]
    for candidate in found:
        for at in range(0, _MOST_KEYS, 16):
            prefetch(index.row_keys, index.row_bounds[max(candidate.row, 0)] + at)
    for key in own:
        held[key % _SLOTS] = index.keys[key].information
    for candidate in found:
        theirs = index.row_keys[index.row_bounds[max(candidate.row, 0)] : index.row_bounds[candidate.row + 1]]
        shared = np.float32(0)
        for key in theirs:
            shared += held[key % _SLOTS]
        candidate.overlap = shared / np.sqrt((1 + len(own)) * (1 + len(theirs)))
    for key in own:
        held[key % _SLOTS] = 0


@inner_kernel
def _search(
    index: Index,
    sources: Array,
    rows: Array,
    totals: Array,
    read: Array,
    chosen: Array,
    best: Array,
    held: Array,
    found: Array,
) -> None:
    for place, row in enumerate(rows):
        _prefetch(index, rows, place)
        _choose(index, sources, row, totals, read[: _read(index, sources, row, totals, read)], chosen, best)
        for i in range(found.shape[1]):
            found[place, i].row = chosen[0, i]
        _measure(index, row, found[place], held)


def search(index: Index, sources: Array, rows: Array, k: int, budget: int) -> Array:
    """Return ``k`` candidates for each of ``rows``, padded with row -1, after reading about ``budget`` postings.

    They are among the `CANDIDATES` that share most rare keys: half by those, and half by overlap.
    ``sources`` is empty if there are none.
    """
    found, totals = np.empty((len(rows), CANDIDATES), _FOUND), np.zeros(len(index.scale), np.float32)
    chosen, best = np.empty((2, CANDIDATES), np.int32), np.empty((2, CANDIDATES), np.float32)
    read, held = np.empty(2 * budget, np.int32), np.zeros(_SLOTS, np.float32)
    _search(index, sources, rows, totals, read, chosen, best, held, found)
    rank = -found["overlap"]
    rank[:, : k // 2] = -np.inf
    return np.take_along_axis(found, np.argsort(rank, kind="stable")[:, :k], axis=1)
