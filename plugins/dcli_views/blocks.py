"""A view is a block of unit vectors, with zeros for the items that it says nothing about."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from dcli import Floats, Items
from dcli.arrays import unit_length
from dcli_text.grams import mix

SKETCH_WIDTH = 512
MOST_FLOATS = 100_000_000
"""Vectors that would hold more numbers than this in all are narrowed."""
_PLACES = 8
"""A token is spread over this many places, so that no one collision makes two tokens look alike."""


def sketch(bags: Iterable[Mapping[str, float]], view: str) -> Floats:
    """Project weighted tokens at random, rare ones counting most. Sketches of different views may be added."""
    hashes, weights, ends = array("I"), array("f"), [0]
    salt = crc32(view.encode())
    for bag in bags:
        hashes.extend([crc32(token.encode(errors="surrogatepass"), salt) for token in bag])
        weights.extend(bag.values())
        ends.append(len(hashes))
    tokens, columns, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    rarity = np.log((len(ends) + 20) / (counts + 1), dtype=np.float32)
    matrix = sparse.csr_array((weights * rarity[columns], columns, ends), (len(ends) - 1, len(tokens)))
    bits = mix(tokens.astype(np.uint64)[:, None] * np.uint64(_PLACES) + np.arange(_PLACES, dtype=np.uint64))
    signs = np.where(bits.ravel() >> np.uint64(63), np.float32(1), np.float32(-1))
    places = (bits.ravel() % np.uint64(SKETCH_WIDTH)).astype(np.int64)
    projection = sparse.csr_array((signs, places, np.arange(len(tokens) + 1) * _PLACES), (len(tokens), SKETCH_WIDTH))
    return unit_length((matrix @ projection).toarray())


def less(block: Floats, common: Floats) -> Floats:
    """Take from each vector what is common to all, and so no sign of likeness."""
    return unit_length(np.where(block.any(axis=1, keepdims=True), block - common, 0))


def centred(block: Floats, caution: int) -> Floats:
    """Take away the mean of the distinct vectors, as if ``caution`` zero vectors were among them."""
    distinct = list({row.tobytes(): i for i, row in enumerate(block) if row.any()}.values())
    return less(block, block[distinct].sum(axis=0) / np.float32(len(distinct) + caution))


def weighed(block: Floats, weight: ArrayLike) -> Floats:
    """Scale a view, or each of its vectors, so that it adds ``weight`` times its cosine to a dot product."""
    scaled: Floats = block * np.sqrt(np.asarray(weight, np.float32)).reshape(-1, 1)
    return scaled


def joined(blocks: Sequence[Floats], copies: int) -> Floats:
    """Put views side by side. If ``copies`` such vectors would not fit in memory, keep their main axes."""
    vectors = unit_length(np.hstack(blocks))
    width = max(128, MOST_FLOATS // copies)
    if width >= vectors.shape[1]:
        return vectors
    axes = np.linalg.eigh(vectors.T @ vectors)[1]
    return unit_length(vectors @ axes[:, -width:])


@dataclass(frozen=True)
class Fitted:
    """An encoder whose vectors were all found while fitting, since each depends on the whole collection."""

    vectors: Floats
    rows: Mapping[str, int]

    def transform(self, items: Items) -> Floats:
        return self.vectors[[self.rows[id_] for id_ in items.ids]]


def listed(values: Sequence[str], length: int) -> str:
    """Join values until the text is about ``length`` characters long, which bounds the model's work."""
    text = ""
    for value in values:
        if len(text) > length:
            break
        text += (", " if text else "") + value[:60]
    return text
