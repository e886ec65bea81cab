"""A text's vector from its words' vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from dcli import Floats

WORD_LENGTH = 64
"""Characters read of a word. Scripts written without spaces are cut into pieces of this length."""


def pieces(words: Iterable[str]) -> list[str]:
    return [word[start : start + WORD_LENGTH] for word in words for start in range(0, len(word), WORD_LENGTH)]


@dataclass(frozen=True)
class WordMean:
    split: Callable[[str], list[str]]
    vector: Callable[[str], Floats | None]
    """None skips a word."""
    width: int

    def encode(self, texts: list[str]) -> Floats:
        numbers: dict[str, int] = {}
        found = [[numbers.setdefault(word, len(numbers)) for word in self.split(text)] for text in texts]
        table, known = np.zeros((len(numbers), self.width), np.float32), np.zeros(len(numbers), np.float32)
        for word, number in numbers.items():
            if (vector := self.vector(word)) is not None:
                table[number], known[number] = vector, 1
        columns = np.array([number for text in found for number in text], np.int64)
        counts = csr_array((known[columns], columns, np.cumsum([0, *map(len, found)])), (len(texts), len(numbers)))
        return np.asarray(counts @ table / np.maximum(1, counts @ known)[:, None], np.float32)
