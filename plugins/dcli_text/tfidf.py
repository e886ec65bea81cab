"""TF-IDF of character n-grams, hashed with random signs into a dense vector, which keeps cosines on average."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dcli import Floats, Ints
from dcli_text import fold
from dcli_text.grams import Hashes, grams, mix

_STEP = 1024
_BITS = 22
"""Document frequencies are counted in a table of this many address bits, so memory has a bound."""
_COPIES = 4
"""Places that an n-gram is added to. With several, a chance collision moves a cosine only a little."""


def _counts(texts: Sequence[str], size: int) -> Iterator[tuple[int, Ints, Ints, Ints]]:
    """Yield, for each run of texts, its start, and the text, n-gram and count of every distinct pair."""
    for start in range(0, len(texts), _STEP):
        # A text that is all punctuation folds to nothing, and is taken as it stands.
        owners, hashes = grams([fold(text) or text for text in texts[start : start + _STEP]], size)
        pairs, counts = np.unique(owners << _BITS | (hashes % 2**_BITS).astype(np.int64), return_counts=True)
        yield start, pairs >> _BITS, pairs % 2**_BITS, counts


@dataclass(frozen=True)
class Tfidf:
    size: int
    width: int
    salt: Hashes
    documents: int
    frequencies: Ints

    @classmethod
    def fit(cls, texts: Sequence[str], size: int, width: int, seed: int) -> Tfidf:
        frequencies = np.zeros(2**_BITS, np.int64)
        for _, _, features, _ in _counts(texts, size):
            np.add.at(frequencies, features, 1)
        salt = mix(np.arange(_COPIES, dtype=np.uint64) + np.uint64(seed * _COPIES))
        return cls(size, width, salt, len(texts), frequencies)

    def encode(self, texts: list[str]) -> Floats:
        vectors = np.zeros((len(texts), self.width), np.float32)
        for start, owners, features, counts in _counts(texts, self.size):
            rarity = 1 + np.log((1 + self.documents) / (1 + self.frequencies[features]))
            weights = (1 + np.log(counts)) * rarity
            block = vectors[start : start + _STEP].reshape(-1)
            for salt in self.salt:
                hashes = mix(features.astype(np.uint64) ^ salt).view(np.int64)
                places = owners * self.width + hashes % self.width
                block += np.bincount(places, np.where(hashes < 0, -weights, weights), len(block))
        return vectors
