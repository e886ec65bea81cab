"""The views of a column, and their weights."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from dcli import Column, Columns, Context, Floats, Items
from dcli.arrays import unit_length
from dcli.items import Evidence
from dcli_domain import Domain
from dcli_domain.opposites import part_opposites
from dcli_domain.values import Summary, summarise
from dcli_sbert.model import SentenceEncoder, load_encoder
from dcli_text import header_text
from dcli_units import dimension, parse_unit
from dcli_values import is_blank
from dcli_views.blocks import Fitted, centred, joined, sketch, weighed
from dcli_views.headers import header_words
from dcli_words.abbreviations import in_full

WEIGHTS = {
    "header": 0.25,
    "spelling": 0.15,
    "description": 0.6,
    "unit": 0.25,
    "meaning": 0.3,
    "overlap": 0.18,
    "format": 0.15,
    "size": 0.15,
}
"""A view that says nothing about a column leaves its share to the others."""
DATES = 0.4
"""How much dates count under a header: they look alike whatever they mark, and only the header says what that is."""
THIN = 3
"""A column with fewer cells than this says too little alone, and is read with the others of its header."""


class Schema(NamedTuple):
    """What is said about a column, with empty strings for what is not."""

    header: str = ""
    description: str = ""
    unit: str = ""


def _schema(column: Column, evidence: Evidence) -> Schema:
    if evidence == "values":
        return Schema()
    return Schema(in_full(header_words(column.name)), column.description or "", column.unit or "")


def _numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(any(map(str.isdigit, cell[:2])) for cell in filled) > len(filled)


def _pools(items: Columns, crowded: bool) -> list[list[Column]]:
    """Gather the columns that get one vector, in an order that does not depend on the input's."""
    pools: dict[tuple[str, ...], list[Column]] = {}
    for column in items.columns:
        schema = _schema(column, items.evidence)
        key: tuple[str, ...] = (*schema, schema.header and header_text(column.name))
        if items.evidence == "schema" or (schema.header and len(column.values) < THIN):
            key += ("any",)
        elif schema.header and crowded:
            key += ("numbers" if _numeric(column.values) else "text",)
        else:
            key += ("cells", *sorted(column.values))
        pools.setdefault(key, []).append(column)
    return [pools[key] for key in sorted(pools)]


def _trigrams(schema: Schema) -> dict[str, float]:
    return {f" {word} "[i : i + 3]: 1.0 for word in schema.header.split() for i in range(len(word))}


def _dimension(schema: Schema) -> dict[str, float]:
    unit = parse_unit(schema.unit) if schema.unit else None
    return {dimension(unit): 1.0} if unit else {}


def _meaning(texts: Sequence[str], model: SentenceEncoder) -> Floats:
    return centred(unit_length(model.encode(texts)), 10)


def _schema_views(schemas: Sequence[Schema], model: SentenceEncoder) -> tuple[Floats, Floats]:
    """Return the meaning of headers and descriptions, in one space so that either matches the other, and sketches."""
    header = WEIGHTS["header"] * _meaning([schema.header for schema in schemas], model)
    description = WEIGHTS["description"] * _meaning([schema.description for schema in schemas], model)
    weight = np.linalg.norm(header, axis=1) + np.linalg.norm(description, axis=1)
    sketches = weighed(sketch(map(_trigrams, schemas), "spelling"), WEIGHTS["spelling"])
    sketches += weighed(sketch(map(_dimension, schemas), "unit"), WEIGHTS["unit"])
    return weighed(unit_length(header + description), weight), sketches


def _value_views(summaries: Sequence[Summary], model: SentenceEncoder) -> tuple[Floats, Floats]:
    """Return the meaning of values, and the sum of their sketches. Each counts as far as it applies to the column."""
    meaning = _meaning([s.text for s in summaries], model)
    sketches = weighed(sketch((s.tokens for s in summaries), "overlap"), WEIGHTS["overlap"])
    sketches += weighed(centred(sketch((s.formats for s in summaries), "format"), 30), WEIGHTS["format"])
    sizes = centred(sketch((s.sizes for s in summaries), "size"), 30)
    sketches += weighed(sizes, [WEIGHTS["size"] * s.quantity_share for s in summaries])
    return (
        weighed(meaning, [WEIGHTS["meaning"] * s.word_share for s in summaries]),
        weighed(sketches, [s.telling for s in summaries]),
    )


def fit(options: Domain, items: Items, context: Context) -> Fitted:
    assert isinstance(items, Columns)
    model = load_encoder(options.model, context)
    pools = _pools(items, len(items) > options.pool_above)
    summaries = [
        summarise(() if items.evidence == "schema" else chain.from_iterable(column.values for column in pool))
        for pool in context.progress(pools, "Reading columns")
    ]
    schemas = [_schema(pool[0], items.evidence) for pool in pools]
    headers, spelling = _schema_views(schemas, model)
    values, sketches = _value_views(summaries, model)
    dated = [summary.dates and bool(schema.header) for summary, schema in zip(summaries, schemas, strict=True)]
    sketches[dated] *= DATES**0.5
    sketches += weighed(spelling, options.header_weight)
    vectors = joined([weighed(headers, options.header_weight), values, sketches], len(items))
    part_opposites(vectors, [schema.header for schema in schemas], [{c.table for c in pool} for pool in pools])
    return Fitted(vectors, {column.id: row for row, pool in enumerate(pools) for column in pool})
