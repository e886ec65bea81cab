"""What a table is about: its subject column, its headers and the words in its cells."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dcli import Column, TableItem
from dcli.items import Evidence
from dcli_text import sample_values, subject_column, words
from dcli_views.blocks import listed
from dcli_views.headers import header_words


@dataclass(frozen=True)
class Summary:
    subject: str
    """The subject column's header and some of its values."""
    headers: list[str]
    words: dict[str, float]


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
    if column := subject_column(columns):
        header = "" if evidence == "values" else header_words(column.name)
        subject = f"{header}: {listed(sample_values(column.values), 160)}".removeprefix(": ")
    return Summary(subject, headers, _words(columns))
