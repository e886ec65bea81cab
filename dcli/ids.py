"""Row ids in tables that an earlier command wrote."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from dcli.tables import Table


def written_by_dcli(table: Table) -> set[str]:
    """Return the columns that an earlier command added: ``source`` at the front, ``cluster`` beside ``score``."""
    headers = list(table.columns)
    ours = set()
    for header in headers:
        if (match := re.fullmatch(r"cluster(_\d+)?", header)) and (score := f"score{match[1] or ''}") in table.columns:
            ours |= {header, score}
    if headers[:2] == ["id", "source"] or (ours and headers[0] == "source"):
        ours.add("source")
    if headers[:2] == ["id", "source"] and "id_1" in table.columns:  # The ids that the sources had of their own.
        pairs = zip(table.columns["id"], table.columns["id_1"], strict=True)
        if all(id_.endswith(f":{own}") for id_, own in pairs if own):
            ours.add("id_1")
    return ours


def guessed_id(table: Table) -> str | None:
    """Return the likely id column of an output of ``dedupe``, which lacks ``id`` only if it was given ``--id``."""
    headers = list(table.columns)
    if table.named("id") or headers[-2:] != ["cluster", "score"] or len(headers) < 4:
        return None
    return next((h for h in headers[:-2] if len(set(table.columns[h]) - {""}) == len(table)), None)


def spelt_as(known: Collection[str], ids: Sequence[str], sources: Sequence[str | None] | None) -> Sequence[str]:
    """Return the ids bare or as ``<source>:<id>``, whichever way ``known`` has more of them.

    A table with ``id`` and ``source`` does not show whether it came from one file, or from several whose
    ids had the prefix.
    """
    if not sources:
        return ids
    pairs = list(zip(sources, ids, strict=True))
    spellings = (
        ids,
        [f"{source}:{id_}" for source, id_ in pairs],
        [id_.removeprefix(f"{source}:") for source, id_ in pairs],
    )
    usable = (spelling for spelling in spellings if len(set(spelling)) == len(set(ids)))
    return max(usable, key=lambda spelling: sum(id_ in known for id_ in spelling))
