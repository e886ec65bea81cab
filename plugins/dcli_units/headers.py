"""Units in headers: ``Weight (kg)``, ``price_eur``, ``powerPS``."""

from __future__ import annotations

import re
from functools import lru_cache

from dcli_text import header_text
from dcli_units.spellings import CHANGES, DOUBTFUL
from dcli_units.units import Unit, as_change, known_unit

_BRACKETS = re.compile(r"[(\[]\s*(?:in\s+)?([^()\[\]]{1,40})[)\]]")
_TOKEN = re.compile(r"°?[^\W_]+\$?|[/%$€£¥₹℃℉]")
_RATIO = re.compile(r"[^\W\d_]{1,6}/\w{1,8}")
_LONGEST = 4


def _unglued(word: str) -> list[str]:
    """Split ``weightkg``: a word that announces a dimension, then a unit of it."""
    for cut in range(3, min(len(word) - 1, 14)):
        if (unit := known_unit(word[cut:])) and word[:cut] in unit.cues:
            return [word[:cut], word[cut:]]
    return [word]


def _tokens(header: str) -> list[str]:
    """Split a header at its separators and humps, but keep a spelling such as kWh whole."""
    tokens = []
    for token in _TOKEN.findall(header):
        tokens += (
            [token] if known_unit(token) else [part for word in header_text(token).split() for part in _unglued(word)]
        )
    return tokens


def _is_unit(word: str) -> bool:
    return word not in ("in", "min") and known_unit(word, any_case=True) is not None


@lru_cache(maxsize=2**16)
def split_header(header: str) -> tuple[str, Unit | None]:
    """Return what is left of a header without the unit that it names, and that unit."""
    rest, unit = _split(header)
    words = header_text(rest).split() if unit else []
    return rest, as_change(unit) if unit and ("delta" in words or CHANGES.intersection(words[-1:])) else unit


def _split(header: str) -> tuple[str, Unit | None]:
    for bracket in reversed(list(_BRACKETS.finditer(header))):
        if unit := known_unit(bracket[1]) or (Unit(bracket[1]) if _RATIO.fullmatch(bracket[1]) else None):
            return f"{header[: bracket.start()]} {header[bracket.end() :]}".strip(" _"), unit
    tokens = _tokens(header)
    lower = [token.lower() for token in tokens]
    for size in range(_LONGEST, 0, -1):
        for start in range(len(tokens) - size, -1, -1):
            end = start + size
            unit = known_unit(" ".join(tokens[start:end]), any_case=True)
            if unit is None or (start and tokens[start - 1].isdigit()):  # As in sales_last_30_days.
                continue
            doubtful = all(word in DOUBTFUL or (len(word) == 1 and word.isalpha()) for word in lower[start:end])
            if not doubtful or (end == len(tokens) and unit.cues.intersection(lower[:start])):
                first = start - (start > 0 and _is_unit(lower[start - 1]) and len("".join(lower[:start])) > 1)
                last = end + (end < len(tokens) and _is_unit(lower[end]))
                if (first, last) != (start, end):  # kg_m3 is a ratio or a product, and neither kg nor m3.
                    start, end, unit = first, last, Unit("_".join(lower[first:last]))
                start -= lower[start - 1 : start] == ["in"]
                return " ".join(tokens[:start] + tokens[end:]), unit
    return header, None
