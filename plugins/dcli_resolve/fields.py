"""Reduces each column to what is evidence: folded text, numbers, and nothing for blanks and fillers."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

import dcli_values
from dcli_graph.kernels import Array
from dcli_resolve.roles import Bookkeeping, bookkeeping, phone_numbers
from dcli_text.folding import fold

_ASCII_FOLDS = bytes(code if code > 127 or code == 10 else ord(fold(chr(code)) or " ") for code in range(256))
_FILLERS = {fold(filler) for filler in dcli_values.FILLERS}
_FILLER = re.compile(r"\n([09x])(?: ?\1){4,}(?=\n)")
_MARK = re.compile(r"[/-](?:(?<=[a-zA-Z].)\w|[a-zA-Z]|(?<=\b\d{3}-)|(?<=\w{5}.)\d)")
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
    """A column's distinct values in sorted order, of which the first is the blank, and each row's code."""

    name: str
    texts: list[str]
    codes: Array
    numbers: Array | None
    """Each value as a number or NaN, if the column holds measurements or dates."""
    emails: bool
    exact: bool
    """Whether it holds dates or short whole numbers, which no other wording explains a difference in."""
    bookkeeping: Bookkeeping

    def take(self, rows: Array) -> Field:
        return replace(self, codes=self.codes[rows])


def _folded(texts: list[str]) -> list[str]:
    """Fold many texts as `fold` would, but the ASCII ones all in one pass."""
    lines = "\n".join(texts)
    if lines.count("\n") >= len(texts):
        lines = "\n".join([text.replace("\n", " ") for text in texts])
    if not lines.isascii() or "&" in lines or _MARK.search(lines):
        split = lines.split("\n")
        lines = "\n".join([s if s.isascii() and "&" not in s and not _MARK.search(s) else _fold_text(s) for s in split])
    plain = b"\n" + lines.encode().translate(_ASCII_FOLDS, b"'") + b"\n"
    while b"  " in plain:
        plain = plain.replace(b"  ", b" ")
    folded = _FILLER.sub("\n", plain.replace(b" \n", b"\n").replace(b"\n ", b"\n").decode())[1:-1].split("\n")
    return [
        "" if line in _FILLERS and dcli_values.is_blank(text) else line
        for line, text in zip(folded, texts, strict=True)
    ]


def _fold_text(text: str) -> str:
    text = html.unescape(text).replace("'", "").replace("’", "")
    return fold(_CODE.sub(lambda code: code[0].replace("-", "").replace("/", ""), text))


def read_field(name: str, cells: list[str]) -> Field:
    """Fold a column, working once on each distinct cell."""
    number = defaultdict[str, int](count().__next__)
    numbered = np.fromiter(map(number.__getitem__, cells), np.int32, len(cells))
    distinct = list(number) or [""]
    whole = "".join(distinct).encode(errors="replace")
    # Numbers and dates, however they are spelt, are well over a tenth digits.
    parsed = dcli_values.parse(distinct) if len(whole.translate(None, b"0123456789")) < 0.9 * len(whole) else None
    if parsed and (b"+" in whole or b"(" in whole) and parsed.kind != "date" and (phones := phone_numbers(distinct)):
        distinct, parsed = phones, None
    folded, numbers = _folded(parsed.texts if parsed else distinct), None
    if parsed and parsed.kind == "number":  # A number keeps its sign and point, and is one word.
        spelt = zip(folded, parsed.texts, parsed.values, strict=True)
        folded = [text if plain and value is not None else plain for plain, text, value in spelt]
    texts = sorted({"", *folded})
    code = dict(zip(texts, range(len(texts)), strict=True))
    by_cell = np.fromiter(map(code.__getitem__, folded), np.int32, len(folded))
    # Near measurements and dates are alike. Near whole numbers, such as years, house numbers and ids, are not.
    dates = bool(parsed and parsed.kind == "date")
    if parsed and (dates or (parsed.kind == "number" and sum("." in text for text in texts) > len(texts) / 4)):
        numbers = np.full(len(texts), np.nan)
        numbers[by_cell] = np.array(parsed.values, np.float64)
        numbers[0] = np.nan
    emails = 2 * whole.count(b"@") > len(distinct)
    exact = dates or (len(texts) < 30_000 and 2 * sum(len(t) < 5 and t.isdigit() for t in texts) >= len(texts))
    return Field(
        name, texts, by_cell[numbered], numbers, emails, exact, bookkeeping(name, texts[1:], len(cells), dates)
    )


def telling(fields: list[Field]) -> list[Field]:
    """Return the fields that are evidence, in the order given."""
    filled = [field for field in fields if field.codes.any()]
    plain = [field for field in filled if field.bookkeeping is Bookkeeping.NO]
    identified = any(3 * field.codes.max() >= len(field.codes) for field in plain)
    return (plain if identified else [field for field in filled if field.bookkeeping is not Bookkeeping.YES]) or filled
