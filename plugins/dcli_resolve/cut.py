"""Finds the similarity at which the candidate pairs stop being chance and start being duplicates."""

from __future__ import annotations

import numpy as np

from dcli import Ints
from dcli_graph.cuts import GRID, density
from dcli_graph.kernels import Array

_MOST = 0.6
"""Duplicates typically agree on more than this. A hill that peaks lower is relatives: one household, one album."""
LOWEST, _UNSURE, _HIGHEST = 0.35, 0.55, 0.8
_LOWEST_LINK = 0.1


def first_cut(alike: Array) -> float:
    """Return the foot of the last slope that chance pairs make, as they thin out towards the duplicates.

    The foot is a valley where duplicates are many, a plateau where they are few, and the end of
    the slope where there are none.
    """
    counts = density(alike, 0.03)
    ahead = np.concatenate([counts[6:], np.repeat(counts[-1], 6)])
    falling = ahead < 0.75 * counts - 0.5 * np.sqrt(counts + 1)  # By a quarter in two widths, beyond noise.
    slopes = np.flatnonzero(falling & (GRID >= 0.2) & (GRID < _MOST))
    if not len(slopes):  # Every candidate is a duplicate, or there are only a few.
        return _careful(alike, LOWEST)
    foot = slopes[-1] + int(np.argmin(falling[slopes[-1] :]))
    peak = foot + int(np.argmax(counts[foot:]))
    lowest = foot + int(np.argmin(counts[foot : peak + 1]))
    if counts[peak] > 2 * counts[lowest] + 10:
        return _careful(alike, GRID[lowest if counts[lowest] > 5 else foot])
    while falling[foot - 1] and 5 < counts[foot - 1] < 1.5 * counts[lowest : peak + 1].mean():
        foot -= 1  # Just before a plateau, duplicates are still two pairs in three.
    return _careful(alike, GRID[foot])


def _careful(alike: Array, place: float) -> float:
    """Keep a cut in bounds. The fewer pairs lie above it, the less it is trusted to be low."""
    return float(np.clip(place, LOWEST + (_UNSURE - LOWEST) * 300 / (300 + (alike > place).sum()), _HIGHEST))


def linking_cut(alike: Array, rival: Array, sources: Ints, cut: float) -> float:
    """Lower the cut between clean sources that word things so differently that many matches lie below it.

    Such matches still beat the ``rival`` at either end. Between unrelated sources, pairs that do so fill
    under half of the room that there is for pairs. If they fill most of it, even below the cut, nearly
    every row has a partner. Short of that, the cut falls as far as they mostly win by a clear margin.
    """
    sizes = np.sort(np.bincount(sources))[::-1]
    room = int(sizes @ np.arange(len(sizes)))
    unbeaten, decisive = alike > rival.max(axis=0), alike > 1.15 * rival.max(axis=0) + 0.01
    vacant = room - (unbeaten & (alike >= cut)).sum()
    if unbeaten.sum() > 0.75 * room and (unbeaten & (alike < cut)).sum() > max(vacant / 4, 10):
        return _LOWEST_LINK
    mostly = density(alike[decisive], 0.05) + 1 > 0.5 * density(alike[alike >= rival.min(axis=0)], 0.05)
    lower = float(GRID[~mostly & (cut > GRID)].max(initial=_LOWEST_LINK))
    return lower if (decisive & (alike >= lower) & (alike < cut)).sum() > max(vacant / 4, 10) else cut
