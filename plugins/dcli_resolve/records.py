"""Rows as flat arrays of values and words, which the compiled search and comparison read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dcli_graph.kernels import Array, kernel
from dcli_resolve.fields import Field
from dcli_resolve.lines import Lines, numbered

BASE = np.uint64(0x9E3779B97F4A7C15)
"""Words are hashed as polynomials in this, so the hash of two words run together follows from theirs."""
UNSEEN_ROWS = 10
"""Added to the count of rows, so that in a tiny file a shared word still says something."""
_ROMAN = [
    ten + unit for ten in ("", "x", "xx") for unit in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]

_LEGAL_FORMS = "inc incorporated corp corporation company co llc llp ltd limited plc gmbh sarl pty"
"""These come and go in one firm's name, however rare they are in a small file."""

# Information is minus the log of the share of rows that hold something, in units of what one row alone holds.
VALUE = np.dtype(
    [("first_word", "i4"), ("words", "i4"), ("start", "i8"), ("length", "i4"), ("information", "f4"), ("rank", "f8")]
)
"""``start`` and ``length`` place it in the text, without spaces. ``rank`` is the share of rows below a quantity."""
WORD = np.dtype(
    [("hash", "u8"), ("letters", "u8"), ("start", "i8"), ("information", "f4"), ("length", "u2"), ("numeral", "u2")]
)
"""``letters`` has a bit for each character that it holds. ``numeral`` is 1 with a digit, and 2 if Roman."""


class Records(NamedTuple):
    cells: Array
    """Rows by fields: the number of each cell's value, or -1 for a blank."""
    values: Array
    value_words: Array
    """The numbers of each value's words, one value after another."""
    words: Array
    text: Array
    """A byte a character. Those beyond ASCII share 128 codes, which only near-misses rely on."""
    wordy: Array
    """Whether each field is mostly words, as against numbers, codes and email addresses."""
    total: int
    """The count of all rows, of which these may be some."""


@dataclass(frozen=True)
class Values:
    """Some rows of a field, and for each of their values what the whole field says of it."""

    texts: Lines
    codes: Array
    information: Array
    rank: Array
    emails: bool

    @classmethod
    def of(cls, field: Field) -> Values:
        counts, rank = np.bincount(field.codes, minlength=len(field.texts)), np.full(len(field.texts), np.nan)
        filled = counts[1:].sum() + UNSEEN_ROWS
        information = np.log(filled / np.maximum(counts, 1)) / np.log(len(field.codes) + UNSEEN_ROWS)
        if field.numbers is not None:
            order = np.argsort(field.numbers, kind="stable")[: np.isfinite(field.numbers).sum()]
            rank[order] = (np.cumsum(counts[order]) - counts[order] / 2) / filled
        return cls(field.texts, field.codes, information.astype(np.float32), rank, field.emails)

    def take(self, rows: Array) -> Values:
        """Keep these rows, and no value but the blank and theirs. Those take the rows' order, so reading is local."""
        wanted = np.append(0, self.codes[rows])
        first, codes = numbered(wanted)
        used = wanted[first]
        return Values(self.texts.take(used), codes[1:], self.information[used], self.rank[used], self.emails)


class Census(NamedTuple):
    """Counts over some rows, which add up to those of all."""

    hashes: Array
    rows: Array
    """How many rows hold each word."""
    balance: Array
    """Positive for a field that is mostly letters."""


@dataclass(frozen=True)
class Vocabulary:
    """The hashes of all rows' words with their information, and which fields are mostly letters."""

    hashes: Array
    information: Array
    lettered: Array

    @classmethod
    def of(cls, census: Census, total: int) -> Vocabulary:
        information = np.log((total + UNSEEN_ROWS) / np.maximum(census.rows, 1)) / np.log(total + UNSEEN_ROWS)
        information[np.isin(census.hashes, _hashes(_LEGAL_FORMS))] *= 0.1
        return cls(census.hashes, information.astype(np.float32), census.balance > 0)

    def unweighted(self) -> Vocabulary:
        return replace(self, information=np.full_like(self.information, 0.5))


@kernel
def _split(lines: Array, values: Array) -> tuple[Array, Array, Array]:
    """Split a line a value into words. In scripts that are written without spaces, each character is one."""
    most = 1
    for code in lines:
        most += 1 if code <= 32 else 2 if code >= 0x2E80 else 0
    starts, hashes, text = np.zeros(most, np.int64), np.zeros(most, np.uint64), np.empty(len(lines), np.uint8)
    count = size = line = first_word = start = 0
    for code in lines:
        alone = 0x2E80 <= code < 0xA000 or code >= 0x20000
        if (code <= 32 or alone) and size > starts[count]:
            count += 1
            starts[count] = size
        if code > 32:
            text[size] = code if code < 128 else 128 + code % 128
            hashes[count] = hashes[count] * BASE + np.uint64(code)
            size += 1
            if alone:
                count += 1
                starts[count] = size
        elif code == 10:
            value = values[line]
            value.first_word, value.words = first_word, count - first_word
            value.start, value.length = start, size - start
            line, first_word, start = line + 1, count, size
    return starts[: count + 1], hashes[:count], text[:size]


@kernel
def _describe(cells: Array, values: Array, value_words: Array, words: Array, text: Array) -> tuple[Array, Array]:
    """Fill in each word's letters, and return the counts of a `Census`."""
    for word in words:
        for at in range(word.start, word.start + word.length):
            digit = 48 <= text[at] < 58
            word.numeral |= digit
            word.letters |= np.uint64(1) << np.uint64(text[at] - 48 if digit else 10 + text[at] % 54)
    rows, last = np.zeros(len(words), np.int32), np.full(len(words), -1, np.int32)
    balance = np.zeros(cells.shape[1], np.int64)
    for row in range(len(cells)):
        for field in range(cells.shape[1]):
            if cells[row, field] >= 0:
                value = values[cells[row, field]]
                for at in range(value.first_word, value.first_word + value.words):
                    number = value_words[at]
                    rows[number] += last[number] != row
                    last[number] = row
                    balance[field] += -1 if words[number].numeral == 1 else 2
    return rows, balance


def _hashed(lines: str, count: int) -> tuple[Array, Array, Array, Array]:
    values = np.zeros(count, VALUE)
    return values, *_split(np.frombuffer(lines.encode("utf-32-le"), np.uint32), values)


def _hashes(words: str) -> Array:
    return _hashed(words + "\n", 1)[2]


def lay_out(fields: Sequence[Values], total: int) -> tuple[Records, Census]:
    """Lay out at least one field, for some of ``total`` rows. The records are ready once they are `weighed`."""
    offsets = np.cumsum([0, *(len(field.texts) for field in fields)])
    values, starts, hashes, text = _hashed("".join(str(field.texts) for field in fields), offsets[-1])
    first, value_words = numbered(hashes)
    hashes, words = hashes[first], np.zeros(len(first), WORD)
    words["hash"], words["start"] = hashes, starts[first]
    words["length"] = np.minimum(starts[first + 1] - starts[first], 2**16 - 1)

    cells = np.empty((len(fields[0].codes), len(fields)), np.int32)
    for i, field in enumerate(fields):
        cells[:, i] = np.where(field.codes > 0, field.codes + offsets[i], -1)
        own = values[offsets[i] : offsets[i + 1]]
        own["information"], own["rank"] = field.information, field.rank
    census = Census(hashes, *_describe(cells, values, value_words, words, text))
    words["numeral"][np.isin(hashes, _hashes(" ".join(_ROMAN)))] = 2
    return Records(cells, values, value_words, words, text, np.array([not f.emails for f in fields]), total), census


def weighed(records: Records, vocabulary: Vocabulary) -> Records:
    """Write into the records what all rows say of their words and fields.

    The vocabulary is that of these very records, or else sorted.
    """
    whole = np.array_equal(records.words["hash"], vocabulary.hashes)
    places = slice(None) if whole else np.searchsorted(vocabulary.hashes, records.words["hash"])
    records.words["information"] = vocabulary.information[places]
    return records._replace(wordy=records.wordy & vocabulary.lettered)
