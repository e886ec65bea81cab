"""Opposites in English headers, which a text model takes for near synonyms."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from dcli import Floats
from dcli.arrays import unit_length

_OPPOSITES = [
    [re.compile(rf"\b(?:{side})\b") for side in family]
    for family in (
        ("width", "height", "depth", "length"),
        ("start|started|begin", "end|ended|finish"),
        ("min|minimum|lowest", "max|maximum|highest"),
        ("first name", "middle name", "last name"),
        ("latitude", "longitude"),
        ("billing|bill", "shipping|ship"),
        (r"created\w*", r"(last)?(updated|modified)\w*", "deleted"),
        ("origin|departure", "destination|arrival"),
        ("sender", "recipient|receiver"),
        ("buyer", "seller"),
        ("debit", "credit"),
        ("birth", "death"),
        ("net", "gross"),
        ("phone", "fax"),
        ("opt(ed)? ?in|ok to|allowed|consent|subscribed", "opt(ed)? ?out|do ?not|don ?t|unsubscribed"),
        ("hourly|per hour", "daily|per day", "weekly|per week", "monthly|per month", "annual|yearly|per year"),
        ("(ex|excl|excluding|before) (vat|tax)", "(inc|incl|including|after) (vat|tax)"),
        ("sold", "returned"),
        ("imports?", "exports?"),
        ("income", "expenses?"),
        ("planned|budget", "actual"),
        ("inner|inside", "outer|outside"),
        ("upload", "download"),
        ("systolic", "diastolic"),
    )
]
_LEFT = 0.2
"""The share of their likeness that opposites keep."""


def _sides(family: Sequence[re.Pattern[str]], headers: Collection[str]) -> dict[str, int]:
    """Number the side of each header that takes just one."""
    taken = {header: [i for i, side in enumerate(family) if side.search(header)] for header in headers}
    return {header: sides[0] for header, sides in taken.items() if len(sides) == 1}


def part_opposites(vectors: Floats, headers: Sequence[str], tables: Sequence[Collection[str | None]]) -> None:
    """Turn the vectors of opposites, such as ``width`` and ``height``, away from each other, in place.

    All of one side turn alike, and so stay as alike as they were. Sides that share a table need no help.
    """
    distinct = set(headers)
    for number, family in enumerate(_OPPOSITES):
        sides = _sides(family, distinct)
        rows = defaultdict[int, list[int]](list)
        for row, header in enumerate(headers):
            if header in sides:
                rows[sides[header]].append(row)
        homes = [{table for row in some for table in tables[row]} for some in rows.values()]
        if not any(left.isdisjoint(right) for left, right in combinations(homes, 2)):
            continue
        # Shuffled copies of a vector are nearly orthogonal. Each side leans to its own corner of their simplex.
        chance, count, width = np.random.default_rng(number), len(rows), vectors.shape[1]
        shuffles = [(chance.permutation(width), chance.choice(np.array([-1, 1], np.float32), width)) for _ in rows]
        turned = (1 - _LEFT) * (count - 1) / count
        for corner, side in enumerate(sorted(rows)):
            own = vectors[rows[side]]
            copies = np.array([own[:, order] * signs for order, signs in shuffles])
            away = unit_length(copies[corner] - copies.mean(axis=0))
            vectors[rows[side]] = unit_length(math.sqrt(1 - turned) * own + math.sqrt(turned) * away)
