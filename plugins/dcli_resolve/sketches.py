"""A row's words in 128 bytes, from which a few instructions tell roughly how much two rows share.

A short word, or each end of a longer one, falls into one of the slots, where the weightiest stays. A slot holds that
weight above 11 bits of hash.
"""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, Record, inner_kernel
from dcli_resolve.lines import MIX

SLOTS = 64
_HASH_BITS, _HEAVIEST = 11, 31
_HASH = 2**_HASH_BITS - 1


@inner_kernel
def _enter(sketch: Array, key: np.uint64, weight: float) -> None:
    mixed = (key ^ key >> np.uint64(31)) * MIX >> np.uint64(32)
    entry = np.uint16(weight * _HEAVIEST + 0.5) << _HASH_BITS | np.uint16(mixed & np.uint64(_HASH))
    slot = (mixed >> np.uint64(_HASH_BITS)) % np.uint64(SLOTS)
    sketch[slot] = max(sketch[slot], entry)


@inner_kernel
def note(sketch: Array, word: Record, text: Array, start: int) -> None:
    """Enter the word that stands at ``start``. Rarity counts for little, as the search has already weighed it."""
    weight = np.sqrt(np.sqrt(word.information))
    if word.length <= 4:
        _enter(sketch, word.hash, weight)
    else:
        for side, at in enumerate((start, start + word.length - 3)):
            _enter(sketch, np.uint64(side << 24 | text[at] << 16 | text[at + 1] << 8 | text[at + 2]), weight / 2)


@inner_kernel
def likeness(sketches: Array, a: int, b: int) -> float:
    """Return the share of the lighter row's weight that the other holds too."""
    shared = total_a = total_b = np.uint16(1)
    for slot in range(SLOTS):  # In 16 bits throughout, so that it is done for many slots at once.
        weight_a, weight_b = np.uint16(sketches[a, slot] >> _HASH_BITS), np.uint16(sketches[b, slot] >> _HASH_BITS)
        same = np.uint16(sketches[a, slot] ^ sketches[b, slot]) & _HASH == 0
        shared = np.uint16(shared + (min(weight_a, weight_b) if same else np.uint16(0)))
        total_a, total_b = np.uint16(total_a + weight_a), np.uint16(total_b + weight_b)
    return float(np.float32(shared) / min(total_a, total_b))
