"""Builds each cluster's record from its members' cells, which are copied and never rewritten."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dcli import Context, Table, typed
from dcli_clustered import Clustered, members_by_cluster
from dcli_merge.rules import parse_rule
from dcli_values import canonical, is_blank


def best_records(data: Clustered, rules: Mapping[str, str], default: str, context: Context) -> Table:
    """Return one row a cluster: its number, the best value of each column, and its members' ids and sources."""
    table = data.table
    parsed = {text: parse_rule(text, data, context) for text in dict.fromkeys([default, *rules.values()])}
    chosen = {table.require(column): text for column, text in rules.items()}
    members = members_by_cluster(data.clusters)
    records = Table(table.name, {})
    for header, column in table.columns.items():
        if header in chosen or header not in ("cluster", "score", data.id_column, data.source_column):
            cells = list(column)
            winners = list(_winners(cells, parsed[chosen.get(header, default)](cells), members.values()))
            records.columns[header] = [cells[i] for i in winners]
            if header in table.typed:
                records.typed[header] = typed.take(table.typed[header], winners)
    ids, sources = data.rows.ids, data.rows.sources
    last: dict[str, Sequence[Any]] = {
        "member_count": [len(group) for group in members.values()],
        "member_ids": [_listed(ids[i] for i in group) for group in members.values()],
    }
    if sources is not None:
        last["member_sources"] = [_listed(sorted({sources[i] for i in group})) for group in members.values()]
    return records.with_columns({"cluster": list(members)}, last)


def _winners(cells: list[str], ranks: Sequence[float], groups: Iterable[list[int]]) -> Iterator[int]:
    """Yield the position of each group's best cell. The choice does not depend on the order of the rows.

    A value beats a filler, and a filler an empty cell. Then come the rule's rank, the count in the group (first
    of the value however it is spelt, then of the spelling), the count in the whole column, the length and neatness.
    """
    values = [text.casefold() for text in canonical(cells)]
    everywhere = Counter(cells)
    worth = {cell: (not is_blank(cell)) + bool(cell.strip()) for cell in everywhere}
    for group in groups:
        if len(group) == 1:
            yield group[0]
            continue
        alike, equal = Counter(values[i] for i in group), Counter(cells[i] for i in group)
        yield max(
            (
                worth[cell := cells[i]],
                ranks[i],
                alike[values[i]],
                equal[cell],
                everywhere[cell],
                len(cell.strip()),
                _neatness(cell),
                cell,
                i,
            )
            for i in group
        )[-1]


def _neatness(cell: str) -> int:
    """Prefer ``Ana Ruiz`` to ``ana ruiz`` and ``ANA RUIZ``, and a cell without padding."""
    return (cell == cell.strip()) + cell.istitle()


def _listed(texts: Iterable[str]) -> str:
    """Join texts with semicolons, quoting as CSV does, so that the list can always be split again."""
    return ";".join('"' + t.replace('"', '""') + '"' if any(mark in t for mark in ';"\r\n') else t for t in texts)
