"""Turns columns into four weighted binary blocks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dcli import Column, Columns, Context, Floats, Items, UsageError
from dcli.errors import suggest
from dcli_profile.cells import Cells
from dcli_units import dimension, unit_of
from dcli_words import split_words, stem, stems

if TYPE_CHECKING:
    from dcli_profile import Profile

BLOCKS = ("description", "unit", "name", "statistics")
_WIDEST = 1024
"""A block with more features than this folds the rarer ones onto the same coordinates."""
_MANY_DESCRIPTIONS = 20
_SHORTEST_PART = 4


class _Features(NamedTuple):
    type: str
    blocks: dict[str, set[str]]


def _weights(terms: Sequence[str]) -> dict[str, float]:
    weights = {}
    for term in terms:
        block, _, number = term.partition(":")
        if block not in BLOCKS:
            raise UsageError(f"a profile has no block {block!r}", hint=suggest(block, BLOCKS, "blocks"))
        try:
            weights[block] = float(number or 1)
        except ValueError:
            weights[block] = 0
        if not 0 < weights[block] < math.inf:
            raise UsageError(f"the weight in {term!r} is not a positive number", hint="write --blocks unit:2,name")
    return weights


def name_tokens(name: str, names: Collection[str]) -> set[str]:
    """Return a name's stems, also splitting its words wherever one of ``names`` stands in them."""
    tokens = set(stems(name))
    for word in split_words(name):
        if len(word) > 40:
            continue
        for start in range(len(word)):
            for end in range(start + _SHORTEST_PART, len(word) + 1):
                if word[start:end] in names:
                    tokens.update(stem(part) for part in (word[:start], word[start:end], word[end:]) if len(part) > 1)
    return tokens


class ProfileEncoder:
    """Profiles of the fitted columns. Each block has length √weight, before the whole is scaled to length 1."""

    def __init__(self, options: Profile, items: Items, context: Context) -> None:
        assert isinstance(items, Columns)
        self.options, self.evidence = options, items.evidence
        self.weights = _weights(options.blocks) if options.blocks else dict.fromkeys(BLOCKS, 1.0)
        self.names = {"".join(split_words(column.name)) for column in items.columns}
        descriptions = [set(stems(column.description)) for column in items.columns if column.description]
        usage = Counter(word for words in descriptions for word in words)
        many = len(descriptions) >= _MANY_DESCRIPTIONS
        self.domain_words = {word for word, count in usage.items() if many and 2 * count > len(descriptions)}
        self.features = {c.id: self._features(c) for c in context.progress(items.columns, "Profiling")}
        self.places: dict[str, dict[str, int]] = {}
        for block in self.weights:
            counts = Counter(f for one in self.features.values() for f in one.blocks.get(block, ()))
            ranked = sorted(counts, key=lambda feature: (-counts[feature], feature))
            self.places[block] = {feature: rank % _WIDEST for rank, feature in enumerate(ranked)}
        *starts, width = accumulate((min(len(places), _WIDEST) for places in self.places.values()), initial=0)
        self.starts, self.width = dict(zip(self.places, starts, strict=True)), max(width, 1)

    def _features(self, column: Column) -> _Features:
        if self.evidence == "schema":
            column = Column(column.id, column.table, column.name, [], column.description, column.unit)
        elif self.evidence == "values":
            column = Column(column.id, column.table, "", column.values)
        cells = Cells(column.values)
        description = set(stems(column.description or "")) - self.domain_words
        wanted = set(self.weights)
        if not self.options.blocks and description and cells.kind != "date":
            wanted.remove("name")  # As published: a name stands in only for a missing description, or with a date.
        unit = unit_of(column) if "unit" in wanted else None
        blocks = {
            "description": description,
            "unit": {dimension(unit)} if unit else set(),
            "name": name_tokens(column.name, self.names),
            "statistics": set(cells.statistics(self.options.top_values) if "statistics" in wanted else ()),
        }
        return _Features(cells.type(self.options.min_values), {block: blocks[block] for block in wanted})

    def types(self, items: Items) -> list[str] | None:
        return None if self.evidence == "schema" else [self.features[id_].type for id_ in items.ids]

    def transform(self, items: Items) -> Floats:
        vectors = np.zeros((len(items), self.width), np.float32)
        for vector, id_ in zip(vectors, items.ids, strict=True):
            blocks = self.features[id_].blocks
            present = [block for block in self.weights if blocks.get(block)]
            total = sum(self.weights[block] for block in present)
            for block in present:
                places = list({self.starts[block] + self.places[block][feature] for feature in blocks[block]})
                vector[places] = math.sqrt(self.weights[block] / total / len(places))
        return vectors
