"""Rows as flat arrays of values and words, which the compiled search and comparison read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dcli import Context
from dcli_graph.kernels import Array, in_threads, inner_kernel, prefetch
from dcli_resolve.fields import Field
from dcli_resolve.lines import Lines, numbered
from dcli_resolve.words import split

UNSEEN_ROWS = 10
"""Added to the count of rows, so that in a tiny file a shared word still says something."""
_ROMAN = [
    ten + unit for ten in ("", "x", "xx") for unit in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]

_LEGAL_FORMS = "inc incorporated corp corporation company co llc llp ltd limited plc gmbh sarl pty group holdings"
"""These come and go in one firm's name, however rare they are in a small file."""


class Records(NamedTuple):
    cells: Array
    """Rows by fields: the number of each cell's value, or -1 for a blank."""
    values: Array
    value_words: Array
    words: Array
    text: Array
    """These four are a `Split`."""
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


@inner_kernel
def look_ahead(records: Records, soon: int, later: int, last: int) -> None:
    """Prefetch for three rows that will be read in this order. Each gets one step further, from values to words."""
    if not len(records.value_words):
        return
    for field in range(records.cells.shape[1]):
        prefetch(records.values, records.cells[last, field])
        value = records.values[max(records.cells[later, field], 0)]
        prefetch(records.value_words, value.first_word)
        prefetch(records.text, value.start)
        prefetch(records.text, value.start + value.length)
        value = records.values[max(records.cells[soon, field], 0)]
        for at in range(3):  # Whether or not it has so many, which spares a branch.
            prefetch(records.words, records.value_words[min(value.first_word + at, len(records.value_words) - 1)])


@inner_kernel
def _describe(records: Records, tallies: Array, balance: Array) -> None:
    """Count for a `Census`. A word's ``tallies`` are its rows, and the one after the last of them."""
    end = len(records.cells) - 1
    for row in range(end + 1):
        look_ahead(records, min(row + 1, end), min(row + 2, end), min(row + 3, end))
        for field, cell in enumerate(records.cells[row]):
            if cell >= 0:
                value = records.values[cell]
                for number in records.value_words[value.first_word : value.first_word + value.words]:
                    tallies[number, 0] += tallies[number, 1] != row + 1
                    tallies[number, 1] = row + 1
                    balance[field] += -1 if records.words[number].numeral == 1 else 2


def _hashes(words: str) -> Array:
    return split([Lines.of([words])], Context(jobs=1)).words["hash"]


def lay_out(fields: Sequence[Values], total: int, context: Context) -> Records:
    """Lay out at least one field, for some of ``total`` rows. The records are ready once they are `weighed`."""
    values, value_words, words, text = split([field.texts for field in fields], context)
    offsets = np.cumsum([0, *(len(field.texts) for field in fields)])
    cells = np.empty((len(fields[0].codes), len(fields)), np.int32)
    for i, field in enumerate(fields):
        cells[:, i] = np.where(field.codes > 0, field.codes + offsets[i], -1)
        own = values[offsets[i] : offsets[i + 1]]
        own["information"], own["rank"] = field.information, field.rank
    records = Records(cells, values, value_words, words, text, np.array([not f.emails for f in fields]), total)
    words["numeral"][np.isin(words["hash"], _hashes(" ".join(_ROMAN)))] = 2
    return records


def census(records: Records, context: Context) -> Census:
    def part(cells: Array) -> tuple[Array, Array]:
        tallies, balance = np.zeros((len(records.words), 2), np.int32), np.zeros(cells.shape[1], np.int64)
        _describe(records._replace(cells=cells), tallies, balance)
        return tallies[:, 0], balance

    parts = np.array_split(records.cells, min(context.jobs, 4))  # Each thread has a count for every word.
    rows, balance = zip(*in_threads(part, parts, context), strict=True)
    return Census(records.words["hash"].copy(), np.sum(rows, axis=0), np.sum(balance, axis=0))


def weighed(records: Records, vocabulary: Vocabulary) -> Records:
    """Write into the records what all rows say of their words and fields.

    The vocabulary is that of these very records, or else sorted.
    """
    whole = np.array_equal(records.words["hash"], vocabulary.hashes)
    places = slice(None) if whole else np.searchsorted(vocabulary.hashes, records.words["hash"])
    records.words["information"] = vocabulary.information[places]
    return records._replace(wordy=records.wordy & vocabulary.lettered)
