"""The views of a column, and their weights."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import chain

import numpy as np

from dcli import Column, Columns, Context, Floats, Items
from dcli.arrays import unit_length
from dcli.items import Evidence
from dcli_domain import Domain
from dcli_domain.values import Summary, summarise
from dcli_sbert.model import SentenceEncoder, load_encoder
from dcli_text import header_text, is_blank
from dcli_views.blocks import Fitted, centred, joined, sketch, weighed
from dcli_views.headers import header_words

WEIGHTS = {
    "header": 0.3,
    "description": 0.4,
    "spelling": 0.15,
    "meaning": 0.3,
    "overlap": 0.15,
    "format": 0.1,
    "size": 0.15,
}
THIN = 3
"""A column with fewer cells than this says too little alone, and is read with the others of its header."""


def _schema(column: Column, evidence: Evidence) -> tuple[str, str]:
    """Return a column's header as words, and a sentence about it if it has a description or unit."""
    if evidence == "values":
        return "", ""
    header = header_words(column.name)
    about = ", ".join(filter(None, (column.description, column.unit)))
    return header, about and f"{header}: {about}".removeprefix(": ")


def _numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(any(map(str.isdigit, cell[:2])) for cell in filled) > len(filled)


def _pools(items: Columns, crowded: bool) -> list[list[Column]]:
    """Gather the columns that get one vector, in an order that does not depend on the input's."""
    pools: dict[Hashable, list[Column]] = {}
    for column in items.columns:
        header, about = _schema(column, items.evidence)
        key: tuple[str, ...] = header and header_text(column.name), about
        if items.evidence == "schema" or (header and len(column.values) < THIN):
            key += ("any",)
        elif header and crowded:
            key += ("numbers" if _numeric(column.values) else "text",)
        else:
            key += ("cells", *column.values)
        pools.setdefault(key, []).append(column)
    return [pools[key] for key in sorted(pools)]  # type: ignore[type-var]


def _trigrams(header: str) -> dict[str, float]:
    return {f" {word} "[i : i + 3]: 1.0 for word in header.split() for i in range(len(word))}


def _header_views(schemas: Sequence[tuple[str, str]], model: SentenceEncoder) -> tuple[Floats, Floats]:
    """Return the meaning of headers and descriptions, in one space so that either matches the other, and spelling."""
    headers, abouts = zip(*schemas, strict=True)
    meaning = WEIGHTS["header"] * centred(unit_length(model.encode(headers)), 10)
    weight = WEIGHTS["header"] * np.array(list(map(bool, headers)))
    if any(abouts):
        meaning += WEIGHTS["description"] * centred(unit_length(model.encode(abouts)), 10)
        weight += WEIGHTS["description"] * np.array(list(map(bool, abouts)))
    return weighed(unit_length(meaning), weight), weighed(
        sketch(map(_trigrams, headers), "spelling"), WEIGHTS["spelling"]
    )


def _value_views(summaries: Sequence[Summary], model: SentenceEncoder) -> tuple[Floats, Floats]:
    """Return the meaning of values, and the sum of their sketches. Each counts as far as it applies to the column."""
    meaning = centred(unit_length(model.encode([s.text for s in summaries])), 10)
    sketches = weighed(sketch((s.tokens for s in summaries), "overlap"), WEIGHTS["overlap"])
    sketches += weighed(centred(sketch((s.formats for s in summaries), "format"), 30), WEIGHTS["format"])
    sizes = centred(sketch((s.sizes for s in summaries), "size"), 30)
    sketches += weighed(sizes, [WEIGHTS["size"] * s.quantity_share for s in summaries])
    return weighed(meaning, [WEIGHTS["meaning"] * s.word_share for s in summaries]), sketches


def fit(options: Domain, items: Items, context: Context) -> Fitted:
    assert isinstance(items, Columns)
    model = load_encoder(options.model, context)
    pools = _pools(items, len(items) > options.pool_above)
    summaries = [
        summarise(() if items.evidence == "schema" else chain.from_iterable(column.values for column in pool))
        for pool in context.progress(pools, "Reading columns")
    ]
    headers, spelling = _header_views([_schema(pool[0], items.evidence) for pool in pools], model)
    values, sketches = _value_views(summaries, model)
    sketches += weighed(spelling, options.header_weight)
    vectors = joined([weighed(headers, options.header_weight), values, sketches], len(items))
    return Fitted(vectors, {column.id: row for row, pool in enumerate(pools) for column in pool})
