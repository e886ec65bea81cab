"""What a table is about: its subject column, its headers and the words in its cells."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dcli import Column, TableItem
from dcli.items import Evidence
from dcli_text import is_blank, sample_values, words
from dcli_views.blocks import listed
from dcli_views.headers import header_words


@dataclass(frozen=True)
class Summary:
    subject: str
    """The subject column's header and some of its values."""
    headers: list[str]
    words: dict[str, float]


def _is_name(cell: str) -> bool:
    code = cell.isascii() and len(cell) <= (5 if cell.isupper() else 3)
    return 2 * sum(map(str.isalpha, cell)) > len(cell) and not code and not is_blank(cell)


def _naming(column: Column) -> float:
    """Estimate the share of a column's cells that are distinct names, as opposed to numbers, codes and repeats."""
    distinct = sorted({cell.strip() for cell in column.values})
    judged = distinct[:: len(distinct) // 256 + 1]
    return sum(map(_is_name, judged)) / len(judged) * len(distinct) / len(column.values) if distinct else 0


def subject_of(columns: Sequence[Column]) -> Column | None:
    """Return the first column that names the rows nearly as well as any does, if any does at all."""
    shares = [_naming(column) for column in columns]
    enough = 0.6 * max(shares, default=0)
    return next((column for column, share in zip(columns, shares, strict=True) if share >= enough > 0), None)


def _words(columns: Sequence[Column]) -> dict[str, float]:
    """Weigh the words of a table's cells so that each column counts the same."""
    weights: dict[str, float] = defaultdict(float)
    for column in columns:
        cells = Counter(column.values)
        counts: Counter[str] = Counter()
        for value in sample_values(column.values, 32):
            for word in words(value)[:8]:
                if not word.isdigit():
                    counts[word] += cells[value] or 1
        total = counts.total()
        for word, count in counts.items():
            weights[word] += count / total
    return {word: math.sqrt(weight) for word, weight in weights.items()}


def summarise(table: TableItem, evidence: Evidence) -> Summary:
    headers = [] if evidence == "values" else list(filter(None, (header_words(c.name) for c in table.columns)))
    columns = [] if evidence == "schema" else table.columns
    subject = ""
    if column := subject_of(columns):
        header = "" if evidence == "values" else header_words(column.name)
        subject = f"{header}: {listed(sample_values(column.values), 160)}".removeprefix(": ")
    return Summary(subject, headers, _words(columns))
