"""Reduces each column to what is evidence: folded text, numbers, and nothing for blanks and fillers."""

from __future__ import annotations

import html
import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

import dcli_values
from dcli_graph.kernels import Array
from dcli_resolve.lines import Lines
from dcli_resolve.roles import Bookkeeping, are_phones, bookkeeping, is_stamp, phone_digits
from dcli_text.folding import fold

_SAMPLE = 1000
_ASCII_FOLDS = bytes(code if code > 127 or code == 10 else ord(fold(chr(code)) or " ") for code in range(256))
_FILLERS = Lines.of([fold(filler) for filler in dcli_values.FILLERS if fold(filler)])
_FILLER = re.compile(rb"\n([09x])(?: ?\1){4,}(?=\n)")
_MARK = re.compile(rb"[/-](?:(?<=[a-zA-Z\x80-\xff].)\w|[a-zA-Z\x80-\xff]|(?<=\b\d{3}-)|(?<=\w{5}.)\d)")
"""A quick first test for `_CODE`, which dates do not pass."""
_CODE = re.compile(
    r"""(?<![\w/-]) (?:
        (?=[a-z\d/-]*\d) (?:[a-z]{1,4} | [a-z]*\d+[a-z][a-z\d]* | [a-z]+\d+) (?:[/-][a-z\d]+)+ | \d{3}-\d+-\d+
    )""",
    re.IGNORECASE | re.VERBOSE,
)
"""A code such as DVP-FX820/R, which people write with and without its marks."""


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


def _rewritten(texts: Lines, flagged: Array, rewrite: Callable[[str], str]) -> Lines:
    """Rewrite the texts that hold a flagged byte."""
    places = np.flatnonzero(np.logical_or.reduceat(flagged, texts.bounds[:-1]))
    return texts.replace(places, list(map(rewrite, texts.take(places))))


def _unquoted(text: str) -> str:
    return text.replace("'", "").replace("’", "")


def _unmarked(text: str) -> str:
    return _CODE.sub(lambda code: code[0].replace("-", "").replace("/", ""), _unquoted(html.unescape(text)))


def _folded(texts: Lines) -> Lines:
    """Fold many texts as `fold` would, but the plain ASCII ones all in one pass. Fillers become blanks."""
    marked = texts.data == ord("&")
    marked[[mark.start() for mark in _MARK.finditer(texts.data.data)]] = True
    simple = _rewritten(texts, marked, _unmarked)
    simple = _rewritten(simple, simple.data > 127, lambda text: fold(_unquoted(text)))
    plain = (b"\n" + simple.data.tobytes()).translate(_ASCII_FOLDS, b"'")
    while b"  " in plain:
        plain = plain.replace(b"  ", b" ")
    folded = Lines.split(_FILLER.sub(b"\n", plain.replace(b" \n", b"\n").replace(b"\n ", b"\n"))[1:])
    places = np.flatnonzero(np.isin(folded.hashes, _FILLERS.hashes))
    blanks = places[[dcli_values.is_blank(text) for text in texts.take(places)]]
    return folded.replace(blanks, [""] * len(blanks))


def _sample(distinct: Lines, numbered: Array) -> list[str]:
    """Draw some of the distinct cells, common ones more readily: in a large file, most distinct dates are typos."""
    if len(distinct) <= _SAMPLE:
        return list(distinct)
    ends = np.cumsum(np.minimum(np.bincount(numbered), 100))
    return list(distinct.take(np.unique(np.searchsorted(ends, np.linspace(1, ends[-1], _SAMPLE)))))


def _understood(distinct: Lines, sample: list[str], name: str) -> tuple[dcli_values.Kind, dcli_values.Parsed | None]:
    """Tell a column's kind from a sample, and spell numbers, dates and telephone numbers in one way."""
    joined = "".join(sample)
    if 10 * sum(map(joined.count, string.digits)) <= len(joined):  # However they are spelt, they have more digits.
        return "text", None
    parsed = dcli_values.parse(sample)
    if parsed.kind != "date" and any(mark in distinct.data for mark in b"+(") and are_phones(sample):
        return "text", dcli_values.Parsed("text", list(map(phone_digits, distinct)), [])
    if parsed.kind == "text":
        return "text", None
    if len(sample) == len(distinct):
        return parsed.kind, parsed
    unused = parsed.kind == "date" and is_stamp(name)  # It is evidence only if nothing else is.
    return parsed.kind, None if unused else dcli_values.parse(list(distinct), parsed.kind)


def read_field(name: str, cells: Sequence[str]) -> Field:
    """Fold a column, working once on each distinct cell."""
    distinct, numbered = Lines.of(cells or [""]).distinct()
    kind, parsed = _understood(distinct, _sample(distinct, numbered), name)
    folded, numbers = _folded(Lines.of(parsed.texts) if parsed else distinct), None
    if parsed and kind == "number":  # A number keeps its sign and point, and is one word.
        spelt = zip(folded, parsed.texts, parsed.values, strict=True)
        folded = Lines.of([text if plain and value is not None else plain for plain, text, value in spelt])
    texts, codes = Lines.joined([folded, Lines.of([""])]).distinct()
    # Near measurements and dates are alike. Near whole numbers, such as years, house numbers and ids, are not.
    if parsed and (kind == "date" or (kind == "number" and 4 * (texts.data == ord(".")).sum() > len(texts))):
        numbers = np.full(len(texts), np.nan)
        numbers[codes[:-1]] = np.array(parsed.values, np.float64)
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
