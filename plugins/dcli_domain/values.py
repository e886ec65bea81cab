"""What a column's values look like: their words, formats and sizes."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dcli_text import fold, sample_values
from dcli_text.views import SAMPLE
from dcli_values import parse
from dcli_views.blocks import listed

DISTINCT = 64
"""How many of a column's distinct values are examined."""
_TOKEN = re.compile(r"\d+|[^\d ]+")
_QUANTITY = re.compile(r"\D{0,4}?(-?\d++(?:[.,]\d++)*+)(?!:\d).{0,12}")
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")
_SCALES = ((10, 2.5), (60, 1.5))
"""Bins a power of ten, and the blur in bins: one scale compares orders of magnitude, and one near values."""


@dataclass(frozen=True)
class Summary:
    """``text`` is what the language model reads. The shares are of values that are quantities, and that have words."""

    text: str
    tokens: dict[str, float]
    formats: dict[str, float]
    sizes: dict[str, float]
    quantity_share: float
    word_share: float
    telling: float
    """Below 1 for short numbers, since columns of small counts look alike whatever they count."""
    dates: bool


def _quantity(value: str) -> float | None:
    """Return the number in ``12``, ``$1,200`` or ``18,2 kmpl``. Times and ratios, as ``9:30``, have none."""
    if not (found := _QUANTITY.fullmatch(value)):
        return None
    try:
        return float(found[1].replace(",", "" if _THOUSANDS.fullmatch(found[1]) else "."))
    except ValueError:
        return None


@lru_cache(maxsize=2**15)
def _read(value: str) -> tuple[list[str], tuple[str, str, str], float | None, bool]:
    shape = "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in value[:60])
    shape = re.sub(r"([Aa])\1+", r"\1", shape)
    outline = re.sub("9+", "9", shape)[:8].lower()
    formats = f"shape {shape[:12]}", f"outline {outline}", f"length {round(2 * math.log2(len(value) + 1))}"
    return list(dict.fromkeys(_TOKEN.findall(fold(value)))), formats, _quantity(value), "a" in shape.lower()


def _sizes(quantities: list[tuple[float, float]]) -> dict[str, float]:
    """Return blurred histograms of weighted numbers on a signed logarithmic axis, as square roots."""
    sizes: dict[str, float] = {}
    if quantities:
        numbers, weights = np.array(quantities).T
        places = np.sign(numbers) * np.log10(1 + 10 * np.abs(numbers))
        for bins, blur in _SCALES:
            near = np.rint(places * bins)[:, None] + np.arange(-3 * blur // 1, 3 * blur + 1)
            mass = np.exp(-0.5 * ((near - places[:, None] * bins) / blur) ** 2) * weights[:, None]
            used, where = np.unique(near.ravel().astype(np.int64), return_inverse=True)
            roots = np.sqrt(np.bincount(where, mass.ravel()) / mass.sum())
            sizes.update(zip([f"{bins} {place}" for place in used.tolist()], roots.tolist(), strict=True))
    return sizes


def summarise(cells: Iterable[str]) -> Summary:
    """Summarise cells, whatever their order."""
    counts = Counter(cells)
    values = sample_values(counts.elements(), DISTINCT)
    tokens: dict[str, float] = defaultdict(float)
    formats: dict[str, float] = defaultdict(float)
    quantities = []
    total = worded = telling = 0.0
    parsed = parse(values)
    for value, spelling in zip(values, parsed.texts, strict=True):
        weight = math.sqrt(counts[value] or 1)
        words, (shape, outline, length), quantity, has_letters = _read(spelling)
        for word in words:
            tokens[word] += weight / math.sqrt(len(words))
        formats[shape] += weight
        formats[outline] += weight
        formats[length] += weight / 2
        if quantity is not None:
            quantities.append((quantity, weight))
        total += weight
        worded += weight * has_letters
        telling += weight * (1 if has_letters else min(1, (len(spelling) + 1) / 5))
    return Summary(
        listed(values[:SAMPLE], 100) if worded > total / 10 else "",
        {token: math.sqrt(weight) for token, weight in tokens.items()},
        {form: math.sqrt(weight) for form, weight in formats.items()},
        _sizes(quantities),
        sum(weight for _, weight in quantities) / (total or 1),
        worded / (total or 1),
        telling / (total or 1),
        parsed.kind == "date",
    )
