"""Finds the few rows that are worth comparing with each row, through an inverted index of rare keys."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, inner_kernel, prefetch
from dcli_graph.neighbours import keep_best
from dcli_resolve.index import Index, unpack
from dcli_resolve.sketches import SLOTS, likeness

CANDIDATES = 16
FOUND = np.dtype([("row", "i4"), ("overlap", "f4")])
"""``overlap`` grows with the rare keys that two rows share, and with how alike their sketches are."""

_TOTALS = np.uint32(2**15)
"""Few enough to stay in the cache. Two rows now and then share one, and the one with the rarer key gets it."""


@inner_kernel
def _read(index: Index, sources: Array, row: int, totals: Array, read: Array) -> int:
    """List the postings of a row's keys in ``read``, and return their count. Add up their weights in ``totals``."""
    spent, scale_mask = 0, (1 << index.scale_bits) - 1
    for at in range(index.row_bounds[row], index.row_bounds[row + 1]):
        ahead, size = unpack(index.row_keys[min(at + 16, len(index.row_keys) - 1)])
        for offset in (0, 16, 32, 48):
            prefetch(index.postings, ahead + min(size - 1, offset))
        first, held = unpack(index.row_keys[at])
        information, size = np.log(np.float32((len(index.scale) + 10) / held)), min(held, index.budget // 2)
        weight = information * information * information  # One rare key beats many that a crowd shares.
        if size < held:
            first += (row * 2654435761) % (held - size + 1)
        for posting in index.postings[first : first + size]:
            other = np.uint32(posting >> index.scale_bits)
            prefetch(sources, other if len(sources) else 0)
            totals[other % _TOTALS] += weight * np.float32(posting & scale_mask)
            read[np.uint32(spent)] = other
            spent += 1
    totals[np.uint32(row) % _TOTALS] = 0
    return spent


@inner_kernel
def _choose(index: Index, sources: Array, row: int, totals: Array, read: Array, chosen: Array, best: Array) -> None:
    """Put the best of the rows that were read into ``chosen[0]`` and ``best[0]``, and clear their totals.

    Half the places go to the best rows of other sources, which a source's own look-alikes would crowd out.
    """
    for i in range(CANDIDATES):
        chosen[0, i], best[0, i], best[1, i] = -1, 0, 0
    for other in read:
        score, totals[other % _TOTALS] = totals[other % _TOTALS], 0
        own = int(len(sources) > 0 and sources[other] == sources[row])
        if score > best[own, CANDIDATES - 1]:
            keep_best(chosen[own], best[own], other, score)
    kept = 0
    for i in range(CANDIDATES // 2):
        kept += best[0, i] > 0
    for i in range(CANDIDATES):
        if best[1, i] > best[0, CANDIDATES - 1]:
            keep_best(chosen[0, kept:], best[0, kept:], chosen[1, i], best[1, i])


@inner_kernel
def _search(index: Index, sources: Array, rows: Array, totals: Array, read: Array, chosen: Array, best: Array) -> None:
    """Fill each row's ``chosen`` and ``best``. Those of the next row serve as scratch space."""
    for place, row in enumerate(rows):
        count = _read(index, sources, row, totals, read)
        _choose(index, sources, row, totals, read[:count], chosen[place:], best[place:])


@inner_kernel
def _narrow(index: Index, rows: Array, chosen: Array, best: Array, found: Array) -> None:
    """Keep half of what there is room for as it was chosen, and half by overlap."""
    k = found.shape[1]
    for place, row in enumerate(rows):
        others, scores = chosen[place], best[place]
        for i in range(CANDIDATES):
            for slot in (0, SLOTS // 2, SLOTS - 1):
                prefetch(index.sketches, chosen[place + 1, i] * SLOTS + slot)
            scores[i] = np.sqrt(scores[i] * index.scale[row]) * likeness(index.sketches, row, max(others[i], 0))
        for i in range(k):
            pick, most = i, np.float32(-1)
            for j in range(i, i + 1 if i < k // 2 else CANDIDATES):
                pick, most = (j, scores[j]) if scores[j] > most else (pick, most)
            found[place, i].row, found[place, i].overlap = others[pick], most
            others[pick], scores[pick] = others[i], scores[i]


def search(index: Index, sources: Array, rows: Array, k: int) -> Array:
    """Return ``k`` candidates for each of ``rows``, padded with row -1.

    They are among the `CANDIDATES` that share most rare keys: half by those, and half by overlap.
    ``sources`` is empty if there are none.
    """
    chosen, best = (np.empty((len(rows) + 1, CANDIDATES), kind) for kind in (np.int32, np.float32))
    _search(index, sources, rows, np.zeros(_TOTALS, np.float32), np.empty(2 * index.budget, np.uint32), chosen, best)
    found = np.empty((len(rows), k), FOUND)
    _narrow(index, rows, chosen, best, found)
    return found
