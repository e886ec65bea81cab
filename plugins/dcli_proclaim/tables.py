"""Names clusters of tables, by their files' names if these agree and otherwise by their telling headers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from dcli import TableItem
from dcli_proclaim.phrases import MAX_WORDS, commonest, is_placeholder
from dcli_words import STOP_WORDS, split_words

_EMPTY_WORDS = frozenset({"book", "copy", "csv", "data", "export", "file", "sheet", "stdin", "tab", "table", "tables"})
_CODE = re.compile(r"[0-9a-fA-F-]{12,}|(?<![^\W_])[^\W_]*\d[^\W\d_]+\d[^\W_]*")


def _file_words(table: TableItem) -> Iterable[str]:
    words = split_words(re.sub(r"\d+", " ", _CODE.sub(" ", table.id)))
    return (w for w in words if (len(w) > 2 or not w.isascii()) and w not in STOP_WORDS and w not in _EMPTY_WORDS)


def _headers(table: TableItem) -> Iterable[str]:
    phrases = (split_words(column.name)[:MAX_WORDS] for column in table.columns if not is_placeholder(column.name))
    return (" ".join(phrase) for phrase in phrases if phrase)


def _shares(
    clusters: Sequence[Sequence[TableItem]], terms: Callable[[TableItem], Iterable[str]]
) -> list[dict[str, tuple[float, float]]]:
    """Give each cluster's terms, leftmost first, the share of its tables that have one, and its share of all such."""
    counts = [Counter(t for table in tables for t in dict.fromkeys(terms(table))) for tables in clusters]
    totals = Counter[str]()
    for one in counts:
        totals.update(one)
    return [
        {term: (count / len(tables), count / totals[term]) for term, count in one.items()}
        for one, tables in zip(counts, clusters, strict=True)
    ]


def name_tables(clusters: Sequence[Sequence[TableItem]]) -> list[str]:
    """Return a label a cluster, such as ``sales`` or ``country, capital, population``."""
    clusters = [sorted(tables, key=lambda table: table.id) for tables in clusters]
    labels = []
    for tables, words, headers in zip(
        clusters, _shares(clusters, _file_words), _shares(clusters, _headers), strict=True
    ):
        if agreed := [word for word, (within, across) in words.items() if within > 0.5 and across > 0.5]:
            labels.append(" ".join(agreed[:MAX_WORDS]))
            continue
        # Being usual in the cluster weighs more than being rare outside it, and a header further left wins a tie.
        scores = {h: within * across**0.5 - 1e-9 * i for i, (h, (within, across)) in enumerate(headers.items())}
        chosen: list[str] = []
        for header in commonest(scores)[:MAX_WORDS]:
            if len(" ".join([*chosen, header]).split()) <= MAX_WORDS:
                chosen.append(header)
        labels.append(", ".join(chosen) or tables[0].id)
    return labels
