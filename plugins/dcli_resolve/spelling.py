"""Compiled routines on the characters of words."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, inner_kernel

LONGEST = 64
"""Texts are compared by edit distance up to this length, which is the width of a machine word."""
_ONE = np.uint64(1)


@inner_kernel
def at_most_bits(bits: np.uint64, count: int) -> bool:
    """Say whether at most ``count`` bits are set, for a count of 1 or 2."""
    bits &= bits - _ONE
    return bool((bits & (bits - _ONE) if count > 1 else bits) == 0)


@inner_kernel
def edits(text: Array, i: int, m: int, j: int, n: int, masks: Array) -> int:
    """Count the insertions, deletions, substitutions and swaps between two spans of a text (Hyyrö, 2003).

    The first is 1 to `LONGEST` long. ``masks`` is 256 zeros of scratch space.
    """
    for at in range(m):
        masks[text[i + at]] |= _ONE << np.uint64(at)
    plus, minus, diagonal, before = ~np.uint64(0), np.uint64(0), np.uint64(0), np.uint64(0)
    top, distance = np.uint64(m - 1), np.int64(m)
    for at in range(n):
        equal = masks[text[j + at]]
        diagonal = (((~diagonal & equal) << _ONE) & before) | (((equal & plus) + plus) ^ plus) | equal | minus
        up, down = minus | ~(diagonal | plus), diagonal & plus
        distance += np.int64((up >> top) & _ONE) - np.int64((down >> top) & _ONE)
        up = (up << _ONE) | _ONE
        plus, minus, before = (down << _ONE) | ~(diagonal | up), up & diagonal, equal
    for at in range(m):
        masks[text[i + at]] = 0
    return int(distance)


@inner_kernel
def find(text: Array, i: int, m: int, j: int, n: int) -> int:
    """Return where the first span stands in the second, or -1."""
    for at in range(n - m + 1):
        same = 0
        while same < m and text[i + same] == text[j + at + same]:
            same += 1
        if same == m:
            return at
    return -1


@inner_kernel
def abbreviates(text: Array, i: int, m: int, j: int, n: int) -> bool:
    """Say whether the first span is the second's initial and some of its other letters, as Blk is for Black."""
    if n - m < 2 or text[i] != text[j] or text[j] == text[j + 1]:  # XL is not short for XXXL.
        return False
    kept = 0
    for at in range(min(n, LONGEST)):
        kept += kept < m and text[i + kept] == text[j + at]
    return kept == m
