"""The keys by which a row can be found."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, inner_kernel
from dcli_resolve.lines import MIX
from dcli_resolve.records import Records, look_ahead
from dcli_resolve.sketches import note
from dcli_resolve.words import BASE

_AFFIX = 4
_PAIRED_FIELDS, _COMBINED_FIELDS = 8, 32
_COMBINED = _PAIRED_FIELDS**2 // 2 + _COMBINED_FIELDS
"""The most keys that `_combine` makes."""
_FAINT = 0.15
"""A value with less information adds too little to a pair."""
_VALUE = np.dtype([("hash", "u8"), ("information", "f8")])
_MOST_KEYS = 2048
_COMMON = 20
"""A value that so many rows hold is combined with others."""
_CROWD = 3
"""What more rows hold than so many searches could read is a key only together with its neighbours."""
_POWERS = np.array([pow(int(BASE), length, 2**64) for length in range(64)], np.uint64)


@inner_kernel
def _hash(text: Array, start: int, seed: int) -> np.uint64:
    total = np.uint64(seed)
    for i in range(start, start + _AFFIX):
        total = total * BASE + np.uint64(text[i])
    return total


@inner_kernel
def _combine(common: Array, enough: float, keys: Array) -> int:
    """Write keys made of several of a row's ``common`` values, and return their count.

    These are the pairs of the first few, and from each value on, the shortest run that holds ``enough`` information.
    """
    made = paired = 0
    for start, one in enumerate(common):
        if one.information > _FAINT and paired < _PAIRED_FIELDS:
            paired += 1
            for other in common[:start]:
                keys[made] = one.hash + other.hash
                made += other.information > _FAINT
        total, information, length = np.uint64(0), 0.0, 0
        while information < enough and length < len(common):
            at = start + length
            value = common[at if at < len(common) else at - len(common)]
            total, information, length = total + value.hash, information + value.information, length + 1
        keys[made] = total
        made += length > 2
    return made


@inner_kernel
def _row_keys(records: Records, row: int, bars: tuple[float, float], common: Array, keys: Array, sketch: Array) -> int:
    """Write a row's keys, as far as there is room, and its sketch. Return the count of keys.

    They are its words, their first and last letters, each two neighbours run together, whole values,
    and combinations of values that are too common to find a row by alone. ``bars`` is the information of
    `_COMMON` and of `_CROWD`.
    """
    made = held = 0
    previous = np.uint64(0)
    for field in range(records.cells.shape[1]):
        if records.cells[row, field] < 0 or made > len(keys) - 2 * _COMBINED:
            continue
        value, whole = records.values[records.cells[row, field]], np.uint64(0)
        start = value.start
        for at in range(value.first_word, value.first_word + min(value.words, (len(keys) - made) // 8)):
            word = records.words[records.value_words[at]]
            power = _POWERS[min(word.length, len(_POWERS) - 1)]
            keys[made], keys[made + 1] = previous * power + word.hash, word.hash
            made += 1 + (word.information > bars[1])
            if word.length >= _AFFIX and word.information > bars[1]:
                keys[made] = _hash(records.text, start, 1)
                keys[made + 1] = _hash(records.text, start + word.length - _AFFIX, 2)
                made += 2
            note(sketch, word, records.text, start)
            previous, whole, start = word.hash, whole * power + word.hash, start + word.length
        keys[made] = whole
        made += (value.words > 2) & (value.information > bars[1])
        if held < len(common) and value.information < bars[0]:
            common[held].hash, common[held].information = whole * (whole + MIX), value.information
            held += 1
    return made + _combine(common[:held], bars[0], keys[made:])


@inner_kernel
def _keys(
    records: Records, first_row: int, budget: int, shift: np.uint64, common: Array, keys: Array, sketches: Array
) -> int:
    count, end = 0, len(records.cells) - 1
    bars = 1 - np.log(_COMMON) / np.log(records.total), 1 - np.log(_CROWD * budget) / np.log(records.total)
    for row in range(end + 1):
        look_ahead(records, min(row + 1, end), min(row + 2, end), min(row + 3, end))
        own = keys[count : count + _MOST_KEYS]
        for i in range(_row_keys(records, row, bars, common, own, sketches[row])):
            own[i] = ((own[i] ^ own[i] >> np.uint64(31)) * MIX) >> shift << shift | np.uint64(first_row + row)
            count += 1
    return count


@inner_kernel
def _count_words(records: Records) -> int:
    count = 0
    for cell in records.cells.flat:
        count += records.values[max(cell, 0)].words
    return count


def keys_of(records: Records, first_row: int, budget: int, sketches: Array) -> Array:
    """Return the sorted hashes of the records' keys, each with its row, counted from ``first_row``, in the low bits.

    The records' ``sketches``, which are zeros, are filled in.
    """
    words = _count_words(records)
    room = 4 * words + 2 * records.cells.size + len(records.cells) * _PAIRED_FIELDS**2 // 2 + _MOST_KEYS
    keys, shift = np.empty(room, np.uint64), np.uint64(records.total.bit_length())
    count = _keys(records, first_row, budget, shift, np.empty(_COMBINED_FIELDS, _VALUE), keys, sketches)
    return np.sort(keys[:count])
