"""Compares pairs of rows by aligning their words, and sums up the evidence field by field.

A word may find its partner in any field of the other row, so values in the wrong field still count.
"""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, Record, inner_kernel, prefetch
from dcli_resolve.records import UNSEEN_ROWS, Records, look_ahead
from dcli_resolve.spelling import LONGEST, abbreviates, at_most_bits, edits, find

AGREED, OPPOSED, EXTRA, FLAGS = range(4)
"""A field's evidence: information that both rows hold, that each holds differently, and that one alone holds."""
SCALE = 64
"""Evidence is stored in bytes, at this many steps to the information that singles out one row."""
UNEQUAL, NUMBERS_DIFFER, CLASH, SWAP, OTHER_NAME, OTHER_VALUE, NEAR_CODE, SAME_CODE = (1 << i for i in range(8))
"""Flags. A clash is a text that differs just in a number or code, as two products of one range do.

A swap is a longer text in which one well-known word stands for another, such as a size or a colour.
Another name is a text with a word that the other row lacks, on both sides, as two relatives' names have.
Another value is neither a slip for the other nor short for it, whatever the rest of the rows hold.
The last two mark a rare code within text that both rows hold: but for a suffix, or whole.
"""

_MOST_WORDS = 250
_LONG_NUMBER = 5
"""Shorter numbers are all within a typo of each other, so being so says nothing."""
_SLOT = np.dtype(
    [
        ("letters", "u8"),
        ("start", "i8"),
        ("word", "i4"),
        ("field", "i4"),
        ("length", "i4"),
        ("weight", "f4"),
        ("found", "f4"),
        ("numeral", "i4"),
    ]
)
_FOUND, _TOTAL, _CODES, _LOST_NUMERALS, _LOST_NUMERAL_WEIGHT, _KEPT, _SWAPPED = range(7)
_SAME_NUMERAL = 0.86
"""A numeral that is found less than this is another number. A typo in one earns just less."""
_LABEL = len("apartment")
_SAME_NAME = 0.7
"""A word that is found less than this is another word, as Tom is beside Tim, unless it is an `_INITIAL`."""
_INITIAL = np.float32(0.6)


@inner_kernel
def _load(records: Records, row: int, slots: Array, held: Array) -> int:
    """Put a row's words into ``slots``, count them in ``held``, and return how many there are."""
    size, fields = 0, records.cells.shape[1]
    for field in range(fields):
        if records.cells[row, field] >= 0:
            value = records.values[records.cells[row, field]]
            room = (_MOST_WORDS - size) // (1 + (field + 1 < fields)) + 1  # A long text leaves room for what follows.
            start = value.start
            for at in range(value.first_word, value.first_word + min(value.words, room, len(slots) - size)):
                slot, number = slots[size], records.value_words[at]
                word = records.words[number]
                slot.letters, slot.numeral = word.letters, word.numeral
                slot.start, slot.length, start = start, word.length, start + word.length
                slot.word, slot.field = number, field
                held[number] += 1
                size += 1
    return size


@inner_kernel
def _match_exactly(records: Records, slots: Array, size: int, other_held: Array, loose: Array) -> int:
    """Mark the words that the other row holds too. List the rest in ``loose``, and return their count."""
    count = 0
    for i in range(size):
        slot = slots[i]
        slot.weight, slot.found = records.words[slot.word].information, other_held[slot.word] > 0
        loose[count] = i
        count += other_held[slot.word] == 0
    return count


@inner_kernel
def _may_match(a: Record, b: Record) -> bool:
    """Rule out by their letters most words that are not near each other. Branches would cost more than they save."""
    only_a, only_b = a.letters & ~b.letters, b.letters & ~a.letters
    within = ((only_a == 0) & (a.length <= b.length)) | ((only_b == 0) & (b.length < a.length))
    close = at_most_bits(only_a, 2) & at_most_bits(only_b, 2) & (abs(a.length - b.length) <= 2)
    return bool(within | (close & (a.letters & b.letters != 0)))


@inner_kernel
def _match_nearly(a: Record, b: Record, text: Array, masks: Array) -> None:
    """Credit two words, ``a`` no longer than ``b``, for a typo, an abbreviation or a missing space."""
    if b.length > LONGEST or (a.numeral == 2 and b.numeral == 2):
        return
    numbers = a.numeral and b.numeral
    if (
        numbers
        and a.length >= _LONG_NUMBER
        and b.length > a.length
        and text[b.start + b.length - 1] > 57
        and find(text, a.start, a.length, b.start, a.length) == 0
    ):
        a.found, b.found = max(a.found, 0.9), max(b.found, 0.87)  # A code, and the same with a suffix.
        return
    allowed = 1 if b.length < 6 or numbers else 2
    only_a, only_b = a.letters & ~b.letters, b.letters & ~a.letters
    if (
        b.length >= (_LONG_NUMBER if numbers else 3)
        and b.length - a.length <= allowed
        and at_most_bits(only_a, allowed)
        and at_most_bits(only_b, allowed)
    ):
        distance = edits(text, a.start, a.length, b.start, b.length, masks)
        if distance <= allowed:
            share = min(0.85, 1 - distance / b.length) if numbers else 1 - distance / b.length
            a.found, b.found = max(a.found, share), max(b.found, share)
            a.weight = b.weight = min(a.weight, b.weight)  # A typo is rare, but tells no more than the word did.
            return
    if only_a == 0 and (a.length > 2 or a.field == b.field):
        at = find(text, a.start, a.length, b.start, b.length)
        if at == 0 or (at > 0 and a.length > 2) or (at > 0 and a.length == 2 and at == b.length - 2):
            a.found = max(a.found, 0.9 if a.length > 2 else _INITIAL)
            b.found = max(b.found, min(0.95, b.found + a.length / b.length))


@inner_kernel
def _sum_fields(slots: Array, size: int, held: Array, known: float, sums: Array) -> None:
    """Add up a row's words by field. A word with at most ``known`` information is too common to be a typo."""
    for i in range(size):
        slot = slots[i]
        weight = slot.weight / held[slot.word]  # A word that a row repeats counts once.
        sums[slot.field, _FOUND] += weight * slot.found
        sums[slot.field, _TOTAL] += weight
        if slot.found > 0.5:
            sums[slot.field, _KEPT] += 1
        elif slot.weight > 0.1:
            sums[slot.field, _SWAPPED] += 1 if slot.weight <= known else _MOST_WORDS
        if slot.numeral:
            if slot.found < _SAME_NUMERAL:
                sums[slot.field, _LOST_NUMERALS] += 1
                sums[slot.field, _LOST_NUMERAL_WEIGHT] += weight * (1 - slot.found)
            elif slot.length >= _LONG_NUMBER + (slot.letters < 1024) and slot.weight > 0.75:
                sums[slot.field, _CODES] = max(sums[slot.field, _CODES], slot.found)


@inner_kernel
def _note_lost(records: Records, row: int, slots: Array, loose: Array, lost: Array) -> None:
    """Note in ``lost`` the slot of each field's first word that the other row lacks, or -1."""
    for field in range(len(lost)):
        lost[field] = -1
    for i in loose[::-1]:
        slot = slots[i]
        slight = slot.length <= 3 and records.values[records.cells[row, slot.field]].words > 2  # Mrs, van, Ltd
        if slot.found < _SAME_NAME and slot.found != _INITIAL and slot.weight > 0.1 and not slight:
            lost[slot.field] = i


@inner_kernel
def _flag_names(text: Array, slots: Array, lost: Array, out: Array) -> None:
    """Flag the fields where both rows lost a word, unless one may be short for the other, as Intl and Tom are."""
    for field in range(len(out)):
        if out[field, FLAGS] & UNEQUAL and min(lost[0, field], lost[1, field]) >= 0:
            a, b = slots[0, lost[0, field]], slots[1, lost[1, field]]
            short, long = (a, b) if a.length < b.length else (b, a)
            if not abbreviates(text, short.start, short.length, long.start, long.length):
                out[field, FLAGS] |= OTHER_NAME


@inner_kernel
def _other_value(text: Array, a: Record, b: Record, whole: float) -> bool:
    """Judge two unequal values whose numbers do not differ."""
    short, long = (a, b) if a.length < b.length else (b, a)
    at = find(text, short.start, short.length, long.start, min(long.length, short.length + _LABEL))
    labelled = at > 0 and text[short.start] <= 57 < text[long.start + at - 1]  # 5A and Apt 5A
    return (
        whole < 0.5
        and at != 0
        and not labelled
        and not abbreviates(text, short.start, short.length, long.start, long.length)
    )


@inner_kernel
def _whole_likeness(records: Records, a: Record, b: Record, wordy: bool, masks: Array) -> float:
    """Return how alike two unequal values are as wholes: by spelling, or by how few quantities lie between them."""
    likeness = 0.0
    longer = max(a.length, b.length)
    if (wordy or longer >= _LONG_NUMBER) and longer <= LONGEST and 2 * abs(a.length - b.length) < longer:
        likeness = 1 - 2 * edits(records.text, a.start, a.length, b.start, b.length, masks) / longer
    gap = abs(a.rank - b.rank)
    if gap > 0:
        rarity = -np.log(2 * gap) / np.log(records.total + UNSEEN_ROWS)
        likeness = max(likeness, min(0.99, rarity / max(a.information, b.information, 0.1)))
    return likeness


@inner_kernel
def _swapped(sums: Array, field: int) -> bool:
    lost = sums[0, field, _SWAPPED]
    return bool(
        0 < lost <= 2
        and min(sums[0, field, _KEPT], sums[1, field, _KEPT]) > 2 * lost
        and lost == sums[1, field, _SWAPPED]
    )


@inner_kernel
def _weigh(records: Records, left: int, right: int, sums: Array, masks: Array, out: Array) -> None:
    """Turn both rows' sums into the evidence of each field, and clear them."""
    for field in range(len(out)):
        a, b = records.cells[left, field], records.cells[right, field]
        if a < 0 and b < 0:
            out[field, AGREED] = out[field, OPPOSED] = out[field, EXTRA] = out[field, FLAGS] = 0
            continue
        total_a, total_b = sums[0, field, _TOTAL], sums[1, field, _TOTAL]
        share_a, share_b = sums[0, field, _FOUND] / (total_a + 1e-9), sums[1, field, _FOUND] / (total_b + 1e-9)
        flags = 0
        if a >= 0 and b >= 0 and a != b:
            flags |= UNEQUAL
            whole = _whole_likeness(records, records.values[a], records.values[b], records.wordy[field], masks)
            if whole == 1:  # They differ in spaces alone.
                flags ^= UNEQUAL
            elif sums[0, field, _LOST_NUMERALS] and sums[1, field, _LOST_NUMERALS]:
                flags |= NUMBERS_DIFFER
                rest_a = share_a + sums[0, field, _LOST_NUMERAL_WEIGHT] / total_a
                rest_b = share_b + sums[1, field, _LOST_NUMERAL_WEIGHT] / total_b
                if records.wordy[field] and min(rest_a, rest_b) > 0.7:
                    flags |= CLASH
            elif records.wordy[field] and _swapped(sums, field):
                flags |= SWAP
            if flags & NUMBERS_DIFFER or _other_value(records.text, records.values[a], records.values[b], whole):
                flags |= OTHER_VALUE
            share_a, share_b = max(share_a, whole), max(share_b, whole)
        if records.wordy[field] and (sums[0, field, _CODES] or sums[1, field, _CODES]) and not flags & CLASH:
            flags &= ~SWAP
            flags |= SAME_CODE if max(sums[0, field, _CODES], sums[1, field, _CODES]) > 0.92 else NEAR_CODE
        # The words of one value are far from independent, so its weight grows ever more slowly.
        weight_a, weight_b = total_a / (1 + total_a / 2.5), total_b / (1 + total_b / 2.5)
        found_a, found_b = weight_a * share_a * np.sqrt(share_a), weight_b * share_b * np.sqrt(share_b)
        lost_a, lost_b = max(weight_a - found_a, 0), max(weight_b - found_b, 0)
        out[field, AGREED] = min(255, (found_a + found_b) / 2 * SCALE + 0.5)
        out[field, OPPOSED] = min(255, min(lost_a, lost_b) * SCALE + 0.5)
        # Words that one row alone has count for less than a contradiction, and a whole missing value for less still.
        out[field, EXTRA] = min(255, abs(lost_a - lost_b) * (0.45 if a >= 0 and b >= 0 else 0.175) * SCALE + 0.5)
        out[field, FLAGS] = flags
        for column in range(sums.shape[2]):
            sums[0, field, column] = sums[1, field, column] = 0


@inner_kernel
def _compare(
    records: Records,
    left: Array,
    right: Array,
    slots: Array,
    held: Array,
    loose: Array,
    lost: Array,
    sums: Array,
    masks: Array,
    out: Array,
) -> None:
    mine, theirs, size = slots[0], slots[1], 0
    known = 1 - np.log(2.5) / np.log(records.total + UNSEEN_ROWS)  # In three rows or more.
    end = len(left) - 1
    for pair in range(len(left)):
        for ends in (left, right):
            prefetch(records.cells, ends[min(pair + 4, end)] * records.cells.shape[1])
            prefetch(records.cells, (ends[min(pair + 4, end)] + 1) * records.cells.shape[1] - 1)
            look_ahead(records, ends[min(pair + 1, end)], ends[min(pair + 2, end)], ends[min(pair + 3, end)])
        if pair == 0 or left[pair] != left[pair - 1]:
            for i in range(size):
                held[0, mine[i].word] = 0
            size = _load(records, left[pair], mine, held[0])
        other_size = _load(records, right[pair], theirs, held[1])
        count = _match_exactly(records, mine, size, held[1], loose[0])
        other_count = _match_exactly(records, theirs, other_size, held[0], loose[1])
        for i in range(count):
            a = mine[loose[0, i]]
            for j in range(other_count):
                b = theirs[loose[1, j]]
                if _may_match(a, b):
                    shorter, longer = (a, b) if a.length <= b.length else (b, a)
                    _match_nearly(shorter, longer, records.text, masks)
        _sum_fields(mine, size, held[0], known, sums[0])
        _sum_fields(theirs, other_size, held[1], known, sums[1])
        _weigh(records, left[pair], right[pair], sums, masks, out[pair])
        _note_lost(records, left[pair], mine, loose[0, :count], lost[0])
        _note_lost(records, right[pair], theirs, loose[1, :other_count], lost[1])
        _flag_names(records.text, slots, lost, out[pair])
        for i in range(other_size):
            held[1, theirs[i].word] = 0


def compare(records: Records, left: Array, right: Array) -> Array:
    """Return bytes of evidence, as pairs by fields by `AGREED`, `OPPOSED`, `EXTRA` and `FLAGS`."""
    fields = records.cells.shape[1]
    out = np.empty((len(left), fields, 4), np.uint8)
    slots, loose = np.empty((2, _MOST_WORDS + fields), _SLOT), np.empty((2, _MOST_WORDS + fields + 1), np.int32)
    held, sums = np.zeros((2, len(records.words)), np.uint8), np.zeros((2, fields, 7), np.float32)
    lost, masks = np.empty((2, fields), np.int32), np.zeros(256, np.uint64)
    _compare(records, left, right, slots, held, loose, lost, sums, masks, out)
    return out
