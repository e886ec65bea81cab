"""A row's words in 128 bytes, from which a few instructions tell roughly how much two rows share.

Each word, and the first and last letters of a long one, falls into one of the slots, where the weightiest stays.
A slot holds that weight above 11 bits of hash.
"""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, inner_kernel
from dcli_resolve.lines import MIX

SLOTS = 64
_HASH_BITS, _HEAVIEST = 11, 31
_HASH = 2**_HASH_BITS - 1


@inner_kernel
def note(sketch: Array, key: np.uint64, weight: float) -> None:
    """Enter a key with a weight from 0 to 1."""
    mixed = (key ^ key >> np.uint64(31)) * MIX >> np.uint64(32)
    entry = np.uint16(weight * _HEAVIEST + 0.5) << _HASH_BITS | np.uint16(mixed & np.uint64(_HASH))
    slot = (mixed >> np.uint64(_HASH_BITS)) % np.uint64(SLOTS)
    sketch[slot] = max(sketch[slot], entry)


@inner_kernel
def likeness(sketches: Array, a: int, b: int) -> float:
    """Return the share of their weight that two rows have in common."""
    shared = total_a = total_b = np.uint16(1)
    for slot in range(SLOTS):  # In 16 bits throughout, so that it is done for many slots at once.
        weight_a, weight_b = np.uint16(sketches[a, slot] >> _HASH_BITS), np.uint16(sketches[b, slot] >> _HASH_BITS)
        same = np.uint16(sketches[a, slot] ^ sketches[b, slot]) & _HASH == 0
        shared = np.uint16(shared + (min(weight_a, weight_b) if same else np.uint16(0)))
        total_a, total_b = np.uint16(total_a + weight_a), np.uint16(total_b + weight_b)
    return float(shared / np.sqrt(np.float32(total_a) * total_b))
