"""Splits folded values into words, and numbers them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array, in_threads, inner_kernel
from dcli_resolve.lines import Lines, numbered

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
def _split(lines: Array, values: Array, hashes: Array, lengths: Array, text: Array) -> tuple[int, int]:
    """Split a line a value, and return the counts of words and characters.

    In scripts that are written without spaces, each character is a word. One of `_LONGEST` ends there.
    """
    count = size = line = length = 0
    total, alone = np.uint64(0), False
    for code in lines:
        was_alone, alone = alone, 0x2E80 <= code < 0xA000 or code >= 0x20000
        if (code <= 32 or alone or was_alone or length == _LONGEST) and length:
            hashes[count], lengths[count] = total, length
            values[line].words += 1
            count, total, length = count + 1, np.uint64(0), 0
        if code > 32:
            text[size] = code if code < 128 else 128 + code % 128
            values[line].length += 1
            size, total, length = size + 1, total * BASE + np.uint64(code), length + 1
        line += code == 10
    return count, size


@inner_kernel
def _spell(words: Array, ends: Array, text: Array) -> None:
    for number, word in enumerate(words):
        for character in text[ends[number] - word.length : ends[number]]:
            word.letters |= _LETTERS[character]
        word.numeral = word.letters % np.uint64(1024) > 0


def split(columns: Sequence[Lines], context: Context) -> Split:
    """Split the values of all columns, one column after another."""
    bounds = np.cumsum([0, *map(len, columns)])
    values = np.zeros(bounds[-1], VALUE)

    def part(task: tuple[int, int]) -> tuple[Array, Array, Array]:
        column, start = task
        own = values[bounds[column] : bounds[column + 1]][start : start + _VALUES_A_TASK]
        codes = np.frombuffer(str(columns[column].take(start + np.arange(len(own)))).encode("utf-32-le"), np.uint32)
        hashes, lengths, text = (np.empty(len(codes), kind) for kind in (np.uint64, np.int32, np.uint8))
        count, size = _split(codes, own, hashes, lengths, text)
        return hashes[:count].copy(), lengths[:count].copy(), text[:size]

    tasks = ((i, start) for i, column in enumerate(columns) for start in range(0, len(column), _VALUES_A_TASK))
    parts = in_threads(part, tasks, context)
    hashes, lengths, text = map(np.concatenate, zip(*parts, strict=True))
    values["first_word"] = np.cumsum(values["words"]) - values["words"]
    values["start"] = np.cumsum(values["length"]) - values["length"]
    first, value_words = numbered(hashes)
    words = np.zeros(len(first), WORD)
    words["hash"], words["length"] = hashes[first], lengths[first]
    _spell(words, np.cumsum(lengths)[first], text)
    return Split(values, value_words, words, text)
