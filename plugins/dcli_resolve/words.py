"""Splits folded values into words, and numbers them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array, in_threads, inner_kernel
from dcli_resolve.lines import Lines, decoded, numbered

BASE = np.uint64(0x9E3779B97F4A7C15)
"""Words are hashed as polynomials in this, so the hash of two words run together follows from theirs."""

# Information is minus the log of the share of rows that hold something, in units of what one row alone holds.
VALUE = np.dtype(
    [("first_word", "i4"), ("words", "i4"), ("start", "i8"), ("length", "i4"), ("information", "f4"), ("rank", "f8")]
)
"""``start`` and ``length`` place it in the text, without spaces. ``rank`` is the share of rows below a quantity."""
WORD = np.dtype([("hash", "u8"), ("letters", "u8"), ("information", "f4"), ("length", "u2"), ("numeral", "u2")])
"""``letters`` has a bit for each character that it holds. ``numeral`` is 1 with a digit, and 2 if Roman."""

_LETTERS = np.array([1 << (code - 48 if 48 <= code < 58 else 10 + code % 54) for code in range(256)], np.uint64)
_LONGEST = 2**16 - 1
_VALUES_A_TASK = 2**14


class Split(NamedTuple):
    """Values and their words, still without information or rank."""

    values: Array
    value_words: Array
    """The numbers of each value's words, one value after another."""
    words: Array
    text: Array
    """A byte a character. Those beyond ASCII share 128 codes, which only near-misses rely on."""


@inner_kernel
def _split(lines: Array, values: Array, hashes: Array, lengths: Array, text: Array, size: int) -> int:
    """Split a line a value, with ``text`` written from ``size`` on. Return the count of words.

    In scripts that are written without spaces, each character is a word. One of `_LONGEST` ends there.
    """
    count = at = line = length = counted = 0
    start = size
    total, alone = np.uint64(0), False
    while at < len(lines):
        code, at = decoded(lines, at)
        was_alone, alone = alone, 0x2E80 <= code < 0xA000 or code >= 0x20000
        if (code <= 32 or alone or was_alone or length == _LONGEST) and length:
            hashes[count], lengths[count] = total, length
            count, total, length = count + 1, np.uint64(0), 0
        if code > 32:
            text[np.uint64(size)] = code if code < 128 else 128 + code % 128
            size, total, length = size + 1, total * BASE + np.uint64(code), length + 1
        elif code == 10:
            values[line].words, values[line].start, values[line].length = count - counted, start, size - start
            line, counted, start = line + 1, count, size
    return count


@inner_kernel
def _spell(split: Split, hashes: Array, lengths: Array) -> None:
    """Place the values among the words, and describe each word where it first stands."""
    at = known = 0
    for value in split.values:
        value.first_word, start = at, value.start
        for _ in range(value.words):
            if split.value_words[at] == known:
                word, known = split.words[known], known + 1
                word.hash, word.length = hashes[at], lengths[at]
                for character in split.text[start : start + word.length]:
                    word.letters |= _LETTERS[character]
                word.numeral = word.letters % np.uint64(1024) > 0
            at, start = at + 1, start + lengths[at]


def split(columns: Sequence[Lines], context: Context) -> Split:
    """Split the values of all columns, one column after another."""
    firsts, starts = np.cumsum([(0, 0), *((len(column), len(column.data)) for column in columns)], axis=0).T
    values, text = np.zeros(firsts[-1], VALUE), np.empty(starts[-1], np.uint8)

    def part(task: tuple[int, int]) -> tuple[Array, Array]:
        i, first = task
        low, high = columns[i].bounds[[first, min(first + _VALUES_A_TASK, len(columns[i]))]]
        hashes, lengths = np.empty(high - low, np.uint64), np.empty(high - low, np.uint16)
        count = _split(columns[i].data[low:high], values[firsts[i] + first :], hashes, lengths, text, starts[i] + low)
        return hashes[:count].copy(), lengths[:count].copy()

    tasks = ((i, first) for i, column in enumerate(columns) for first in range(0, len(column), _VALUES_A_TASK))
    hashes, lengths = map(np.concatenate, zip(*in_threads(part, tasks, context), strict=True))
    first, value_words = numbered(hashes, repeats=3)
    result = Split(values, value_words, np.zeros(len(first), WORD), text)
    _spell(result, hashes, lengths)
    return result
