"""Finds a file's delimiter. The quotation mark is never guessed, and no character starts a comment."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from dcli import InputError, Reading, UsageError
from dcli_grid import LOOKAHEAD, filled, find_header

NONE = "\udfff"
"""The delimiter of a file with one column: no decoded text has it."""
_CANDIDATES = "\t;,|"
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{2,5}|#x[0-9a-fA-F]{2,4});")
_bare_comma = re.compile(r"(?<!\d),(?! )|,(?![\d ])").search
"""Finds a comma that is neither a decimal mark nor punctuation."""
_NAMES = {"tab": "\t", "\\t": "\t", "none": NONE}


@dataclass(frozen=True)
class Dialect:
    """How lines are split into cells."""

    delimiter: str
    quotes: bool
    spaced: bool = False
    """Whether a space follows every delimiter."""

    @property
    def plain(self) -> bool:
        """Whether one byte stands between two cells."""
        return self.delimiter.isascii() and not self.spaced

    def reader(self, lines: Iterable[str]) -> Any:
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.spaced, strict=True)  # type: ignore[arg-type]

    def sample(self, lines: Sequence[str], count: int) -> list[list[str]]:
        """Return the first rows, up to one that is malformed."""
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(self.reader(lines), count))
        return rows


@dataclass(frozen=True)
class _Trial:
    """What the start of a file looks like in one dialect."""

    dialect: Dialect
    start: int
    width: int
    body: list[list[str]]

    @property
    def fit(self) -> float:
        """The share of rows that are as long as the header."""
        return sum(len(row) == self.width for row in self.body) / len(self.body) if self.body else 0.0


def named(delimiter: str) -> str:
    """Return the character that a ``--delimiter`` value means."""
    character = _NAMES.get(delimiter.lower(), delimiter)
    if len(character) != 1 or character in '"\r\n':
        raise UsageError(f"{delimiter!r} cannot be a delimiter", hint="give one character, or tab, or none")
    return character


def _trial(dialect: Dialect, lines: Sequence[str], reading: Reading) -> _Trial:
    count = LOOKAHEAD + (reading.header_row or 0)
    rows = dialect.sample(lines, count)
    split = [row for row in rows if len(row) > 1]
    if dialect.delimiter != " " and len(split) > 1 and all(row[1].startswith(" ") for row in split[:20]):
        spaced = replace(dialect, spaced=True)
        trimmed = spaced.sample(lines, count)
        start = find_header(rows, reading)
        if start is not None and start < len(trimmed) and len(rows[start]) > 1 and trimmed[start] != rows[start]:
            dialect, rows = spaced, trimmed
    start = find_header(rows, reading)
    if start is None:
        return _Trial(dialect, 0, 0, [])
    return _Trial(dialect, start, len(rows[start]), [row for row in rows[start + 1 :] if len(row) > 1 or filled(row)])


def _one_column(trials: Sequence[_Trial], label: str) -> None:
    """Refuse to take as one column what looks like a table under a line that is no header."""
    for trial in trials:
        widths = {len(row) for row in trial.body[-20:]}
        prose = any(cell.startswith(" ") for row in trial.body for cell in row[1:])
        if (
            len(trial.body) > 1
            and len(widths) == 1
            and not prose
            and min(widths) > 2 - (trial.dialect.delimiter == "\t")
        ):
            raise InputError(
                f"{label} has one header, but rows of {min(widths)} cells between {trial.dialect.delimiter!r}",
                hint="name the header's row with --header-row N, or read one column with --delimiter none",
            )


def find(lines: Sequence[str], given: str | None, quotes: bool, reading: Reading, label: str) -> Dialect:
    """Return the dialect in which the first lines make the most regular table."""
    if given is not None:
        return _trial(Dialect(given, quotes), lines, reading).dialect
    text = "".join(lines[: LOOKAHEAD + (reading.header_row or 0)])
    marks = [mark for mark in _CANDIDATES if mark in text]
    if "," in marks and ";" in marks and ";" not in _ENTITY.sub("", text):  # They all end the likes of &nbsp;.
        marks.remove(";")
    trials = [_trial(Dialect(mark, quotes), lines, reading) for mark in marks]
    tables = [trial for trial in trials if trial.width > 1]
    if reading.no_header:  # With no header to show the delimiter, it must be in most rows.
        tables = [trial for trial in tables if trial.fit > 0.5 or not trial.body]
    if not tables:
        _one_column(trials, label)
        # A header such as `"a" b,c` splits in no dialect. Reading it with commas gives the better message.
        return Dialect(NONE if all(trial.width for trial in trials) else ",", quotes)
    best = max(tables, key=lambda trial: (trial.fit, -trial.start))
    tied = {t.dialect.delimiter: t for t in tables if (t.fit, t.start) == (best.fit, best.start)}
    if "\t" in tied:
        return tied["\t"].dialect
    if best.body and ";" in tied and "," in tied and tied[","].width >= tied[";"].width:
        if not any(_bare_comma(cell) for row in tied[";"].body for cell in row):
            raise InputError(f"{label} splits as well at commas as at semicolons", hint="choose with --delimiter")
        return tied[","].dialect
    return max(tied.values(), key=lambda trial: trial.width).dialect
