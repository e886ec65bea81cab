"""Reduces each column to what is evidence: folded text, numbers, and nothing for blanks and fillers."""

from __future__ import annotations

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

import dcli_values
from dcli_graph.kernels import Array
from dcli_resolve.folding import folded
from dcli_resolve.lines import Lines
from dcli_resolve.nicknames import in_full
from dcli_resolve.phones import shortened
from dcli_resolve.roles import Bookkeeping, bookkeeping, is_given_name, is_stamp

_SAMPLE = 1000


@dataclass(frozen=True)
class Field:
    """A column's distinct values, of which the first is the blank, and each row's code."""

    name: str
    texts: Lines
    codes: Array
    numbers: Array | None
    """Each value as a number or NaN, if the column holds measurements or dates."""
    emails: bool
    exact: bool
    """Whether it holds dates or short whole numbers, which no other wording explains a difference in."""
    bookkeeping: Bookkeeping

    def take(self, rows: Array) -> Field:
        return replace(self, codes=self.codes[rows])

    def codes_only(self) -> Field:
        return replace(self, texts=Lines.of([]), numbers=None)


def _sample(distinct: Lines, numbers: Array) -> list[str]:
    """Draw some of the distinct cells, common ones more readily: in a large file, most distinct dates are typos."""
    if len(distinct) <= _SAMPLE:
        return list(distinct)
    lots = distinct.hashes / np.minimum(np.bincount(numbers), 100)
    return list(distinct.take(np.argpartition(lots, _SAMPLE)[:_SAMPLE]))


def _understood(
    distinct: Lines, sample: list[str], name: str
) -> tuple[dcli_values.Kind, Lines, dcli_values.Parsed | None]:
    """Tell a column's kind from a sample, and spell numbers, dates and telephone numbers in one way."""
    joined = "".join(sample)
    if 10 * sum(map(joined.count, string.digits)) <= len(joined):  # However they are spelt, they have more digits.
        return "text", distinct, None
    parsed = dcli_values.parse(sample)
    prefixed = parsed.kind != "date" and any(mark in distinct.data for mark in b"+(")
    if prefixed and 2 * shortened(Lines.of(sample))[1] > len(sample):
        return "text", shortened(distinct)[0], None
    if parsed.kind == "text":
        return "text", distinct, None
    if len(sample) < len(distinct):
        if parsed.kind == "date" and is_stamp(name):  # It is evidence only if nothing else is.
            return "date", distinct, None
        parsed = dcli_values.parse(list(distinct), parsed.kind)
    return parsed.kind, Lines.of(parsed.texts), parsed


def read_field(name: str, cells: Sequence[str]) -> Field:
    """Fold a column, working once on each distinct cell."""
    distinct, numbered = Lines.of(cells or [""]).distinct()
    kind, respelt, parsed = _understood(distinct, _sample(distinct, numbered), name)
    plain, numbers = folded(respelt), None
    if is_given_name(name):
        plain = in_full(plain)
    if parsed and kind == "number":  # A number keeps its sign and point, and is one word.
        spelt = zip(plain, parsed.texts, parsed.values, strict=True)
        plain = Lines.of([text if bare and value is not None else bare for bare, text, value in spelt])
    texts, codes = plain.sorted()
    # Near measurements and dates are alike. Near whole numbers, such as years, house numbers and ids, are not.
    if parsed and (kind == "date" or (kind == "number" and 4 * (texts.data == ord(".")).sum() > len(texts))):
        numbers = np.full(len(texts), np.nan)
        numbers[codes] = np.array(parsed.values, np.float64)
        numbers[0] = np.nan
    emails = 2 * np.count_nonzero(distinct.data == ord("@")) > len(distinct)
    exact = kind == "date" or (len(texts) < 30_000 and 2 * sum(len(t) < 5 and t.isdigit() for t in texts) >= len(texts))
    role = bookkeeping(name, texts, len(cells), kind == "date")
    return Field(name, texts, codes[numbered[: len(cells)]], numbers, bool(emails), exact, role)


def telling(fields: list[Field]) -> list[Field]:
    """Return the fields that are evidence, in the order given."""
    filled = [field for field in fields if field.codes.any()]
    plain = [field for field in filled if field.bookkeeping is Bookkeeping.NO]
    identified = any(3 * field.codes.max() >= len(field.codes) for field in plain)
    return (plain if identified else [field for field in filled if field.bookkeeping is not Bookkeeping.YES]) or filled
