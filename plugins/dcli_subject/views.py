"""The views of a table, and their weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dcli import Column, Context, Floats, Items, TableItem, Tables
from dcli.arrays import encoded, fold, unit_length
from dcli.items import Evidence
from dcli_sbert.model import load_encoder
from dcli_subject import Subject
from dcli_text import is_blank, sample_values, words
from dcli_views.blocks import Fitted, centred, joined, listed, sketch, weighed
from dcli_views.headers import header_words

WEIGHTS = {"subject": 1.0, "headers": 0.15, "names": 0.1, "words": 0.3}
P = {"len": 160, "n": 12, "pow": 1, "wide": 0, "caution": 10}


def _naming(column: Column) -> float:
    """Return the share of a column's cells that are distinct names, as opposed to numbers, codes and repeats."""
    cells = {cell.strip() for cell in column.values}
    names = (
        2 * sum(map(str.isalpha, cell)) > len(cell) and (not cell.isascii() or len(cell) > (5 if cell.isupper() else 3))
        for cell in cells
        if not is_blank(cell)
    )
    return sum(names) / max(1, len(column.values))


def subject_of(columns: Sequence[Column]) -> Column | None:
    """Return the first column that names its rows nearly as well as any does."""
    shares = [_naming(column) for column in columns]
    return next((c for c, share in zip(columns, shares, strict=True) if share and share >= 0.6 * max(shares)), None)


@dataclass(frozen=True)
class _Summary:
    subject: str
    headers: list[str]
    words: dict[str, float]


def _summarise(table: TableItem, evidence: Evidence) -> _Summary:
    headers = [] if evidence == "values" else list(filter(None, (header_words(c.name) for c in table.columns)))
    columns = [] if evidence == "schema" else table.columns
    subject = ""
    if column := subject_of(columns):
        header = "" if evidence == "values" else header_words(column.name)
        subject = f"{header}: {listed(sample_values(column.values, P['n']), P['len'])}".removeprefix(": ")
    found = (word for c in columns for value in sample_values(c.values, 32) for word in words(value)[:8])
    return _Summary(subject, headers, {word: 1.0 for word in found if not word.isdigit()})


def _agreement(block: Floats) -> float:
    """Return the odds that a view finds a table's nearest others alike: high where it sorts this collection well."""
    block = block[block.any(axis=1)]
    asked = block[:: len(block) // 512 + 1]
    nearest = np.sort(asked @ block.T, axis=1)[:, -4:-1].clip(0, 1)
    likeness = float(nearest.sum() + 0.5 * 10) / (nearest.size + 10)
    return (likeness / (1.1 - likeness)) ** P["pow"]


def fit(options: Subject, items: Items, context: Context) -> Fitted:
    assert isinstance(items, Tables)
    model = load_encoder(options.model, context)
    first, kinds = fold(encoded(items.contents()))
    tables = [_summarise(items.tables[i], items.evidence) for i in context.progress(first.tolist(), "Reading tables")]
    views = {
        "subject": centred(unit_length(model.encode([table.subject for table in tables])), P["caution"]),
        "headers": centred(unit_length(model.encode([listed(table.headers, 200) for table in tables])), P["caution"]),
        "names": sketch(({t: 1.0 for h in table.headers for t in (f"={h}", *h.split())} for table in tables), "names"),
        "words": sketch((table.words for table in tables), "words"),
    }
    subject, headers, names, found = (weighed(view, WEIGHTS[key] * _agreement(view)) for key, view in views.items())
    subject = weighed(subject, [(4 / max(4, len(t.headers))) ** P["wide"] for t in tables])
    return Fitted(
        joined([subject, headers, names + found], len(items)), dict(zip(items.ids, kinds.tolist(), strict=True))
    )
