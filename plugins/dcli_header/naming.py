"""Counts headers, and falls back on values where there are none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from dcli import Column, Columns, Ints, Items, Naming, TableItem, Tables, UsageError
from dcli_text import header_text, sample_values, subject_column
from dcli_views.headers import header_words


def _named_by(table: TableItem) -> Column:
    return subject_column(table.columns) or Column(table.id, table.id, table.id, [])


def _name(columns: Sequence[Column], evidence: str) -> str:
    headers = Counter(header_text(column.name) for column in columns if header_words(column.name))
    if headers and evidence != "values":
        return min(headers, key=lambda header: (-headers[header], len(header), header))
    values = [] if evidence == "schema" else sample_values(chain.from_iterable(c.values for c in columns), 3)
    return ", ".join(value[:20] for value in values) or min(column.name or column.id for column in columns)


def name_clusters(items: Items, clusters: Ints) -> Naming:
    if isinstance(items, Tables):
        columns = [_named_by(table) for table in items.tables]
    elif isinstance(items, Columns):
        columns = items.columns
    else:
        raise UsageError("the labeller 'header' names columns and tables, not rows")
    members: list[list[Column]] = [[] for _ in range(clusters.max(initial=-1) + 1)]
    for column, cluster in zip(columns, clusters.tolist(), strict=True):
        members[cluster].append(column)
    return Naming(clusters, [_name(group, items.evidence) for group in members])
