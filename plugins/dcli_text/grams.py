"""Character n-grams as 64-bit hashes, found for many texts at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dcli import Ints

Hashes: TypeAlias = NDArray[np.uint64]


def mix(values: Hashes) -> Hashes:
    """Scramble integers, so that each bit of the result depends on all bits of the input (SplitMix64)."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def grams(texts: Sequence[str], size: int) -> tuple[Ints, Hashes]:
    """Return the position of each n-gram's text, and its hash. Texts get a space at each end; '' has none."""
    padded = [f" {text} ".ljust(size) if text else "" for text in texts]
    chars = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), np.uint32)
    owners = np.repeat(np.arange(len(texts)), np.fromiter(map(len, padded), np.int64, len(padded)))
    count = max(0, len(chars) - size + 1)
    hashes = np.zeros(count, np.uint64)
    for offset in range(size):
        hashes = hashes * np.uint64(0x100000001B3) + chars[offset : offset + count]
    within = owners[:count] == owners[size - 1 :]
    return owners[:count][within], mix(hashes[within])
