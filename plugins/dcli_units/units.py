"""Units: read from text, and measured against each other by pint."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from dcli_units import spellings


@dataclass(frozen=True)
class Unit:
    """A unit. One with no ``expression`` is known only by its symbol, and converts to nothing else."""

    symbol: str
    expression: str | None = field(default=None, compare=False)
    """The unit in pint's terms."""
    scale: float = field(default=1, compare=False)
    exact: bool = field(default=True, compare=False)
    """False if its size depends on the country, as a gallon's does."""
    cues: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The words of a header that announce its dimension."""

    @property
    def suffix(self) -> str:
        """The unit as the end of a column name."""
        text = self.symbol.removeprefix("1").replace("/", " per ").replace("%", "pct").replace("µ", "u")
        return "_".join(re.findall(r"\w+", text.lower())) or "unit"


@cache
def _spelt() -> tuple[dict[str, Unit], dict[str, Unit]]:
    """Return the units by exact spelling, and by lower case where that leaves no doubt (mW and MW do)."""
    exact: dict[str, Unit] = {}
    for cues, units in spellings.PHYSICAL.items():
        for name, written in units.items():
            unit = Unit(written.split()[0], name, exact=name not in spellings.REGIONAL, cues=frozenset(cues.split()))
            exact |= dict.fromkeys(written.split(), unit)
    for code, written in spellings.CURRENCIES.items():
        unit = Unit(code, f"currency_{code}", cues=frozenset(spellings.MONEY_WORDS.split()))
        exact |= dict.fromkeys([code, *written.split()], unit)
    lower = {(text.lower(), unit) for text, unit in exact.items() if text not in spellings.CASED}
    claims = Counter(text for text, _ in lower)
    return exact, {text: unit for text, unit in lower if claims[text] == 1}


def _simple(text: str, any_case: bool) -> Unit | None:
    exact, lower = _spelt()
    text = re.sub(r"[ .]", "", text)
    # 5G and 5M are not grams and metres.
    return exact.get(text) or (lower.get(text.lower()) if len(text) > 1 or any_case else None)


def _scaled(base: Unit, word: str) -> Unit:
    return replace(base, symbol=f"{word} {base.symbol}", scale=spellings.SCALES[word])


def _scaled_money(text: str) -> Unit | None:
    """Read the likes of ``k€``, ``USD '000`` and ``$bn``."""
    currencies = ("CHF", "EUR", "GBP", "USD") if text.isalpha() else spellings.CURRENCIES  # Mars is no money.
    text = re.sub(r"[ .'’,]", "", text).lower()
    for short, word in spellings.MONEY_SCALES.items():
        for rest in (text.removeprefix(short), text.removesuffix(short)):
            if rest != text and (base := _simple(rest, True)) and base.symbol in currencies:
                return _scaled(base, word) if word else Unit(f"{base.symbol} {short}")
    return None


def _term(text: str, any_case: bool) -> Unit | None:
    """Read one side of a fraction: a unit, perhaps squared, cubed or scaled."""
    if unit := _simple(text, any_case):
        return unit
    if power := re.fullmatch(r"(?i)(?:(square|sq\.?)|cubic|cu\.?) (.+)|(.+?)\^?(?:([2²])|[3³])", text):
        base, exponent = _simple(power[2] or power[3], any_case), 2 if power[1] or power[4] else 3
        if base and "length" in base.cues:
            return Unit(f"{base.symbol}{exponent}", f"{base.expression}**{exponent}")
    if scaled := re.fullmatch(rf"(?i)(.*?) ?\b({'|'.join(spellings.SCALES)})s?\b(?: of)? ?(.*)", text):
        word, rest = scaled[2].lower(), scaled[1] + scaled[3]
        if not rest:
            return Unit(word, None if word == "cent" else "dimensionless", spellings.SCALES[word])
        if base := _simple(rest, any_case):
            return _scaled(base, word)
    return _scaled_money(text)


@lru_cache(maxsize=2**16)
def known_unit(text: str, any_case: bool = False) -> Unit | None:
    """Read a usual spelling, such as ``kg``, ``cubic inches``, ``lakh INR`` or ``EUR per kg``."""
    if len(text) > 40:
        return None
    if unit := _term(text.strip(), any_case):
        return unit
    sides = [side.strip() for side in re.split(r"(?i)/|\bper\b", text)]
    if len(sides) != 2 or not (below := _term(sides[1], any_case)):
        return None
    above = Unit("1", "1") if sides[0] in ("", "1") else _term(sides[0], any_case)
    if not (above and above.expression and below.expression):
        return None
    symbol = f"{above.symbol}/{below.symbol}"
    expression = f"({above.expression})/({below.expression})"
    return _simple(symbol, False) or Unit(symbol, expression, above.scale / below.scale, above.exact and below.exact)


def as_change(unit: Unit) -> Unit:
    """Return the unit for a difference of two such quantities. Only temperatures have one of their own."""
    return _spelt()[0].get(unit.symbol.replace("°", "delta"), unit)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    for code in spellings.CURRENCIES:  # Rates change by the day, so each currency is a dimension of its own.
        registry.define(f"currency_{code} = [money_{code}]")
    return registry


@cache
def parse_unit(text: str) -> Unit:
    """Read text that is said to be a unit. What neither the usual spellings nor pint cover stands for itself."""
    text = " ".join(text.split())
    if unit := known_unit(text):
        return unit
    # Only names and slashes reach pint, whose parser would also do arithmetic. K and M are often just scales.
    if re.fullmatch(r"[A-Za-zµ_]{2,30}(?:/[A-Za-zµ_]{1,30})?", text):
        try:
            return Unit(text, str(_registry().Unit(text)) or None)
        except (AttributeError, TypeError, ValueError):  # The bases of pint's errors.
            pass
    return Unit(text)


_NAMED = {
    "length": "meter",
    "area": "meter**2",
    "volume": "liter",
    "mass": "gram",
    "time": "second",
    "speed": "meter/second",
    "power": "watt",
    "energy": "joule",
    "pressure": "pascal",
    "temperature": "kelvin",
    "fuel economy": "meter/liter",
}


@cache
def dimension(unit: Unit) -> str:
    """Name what a unit measures: ``volume`` for cc, ``power`` for kW, ``price`` for any currency."""
    if unit.expression is None:
        return unit.symbol.lower()
    if "currency_" in unit.expression:
        return "price"
    registry = _registry()
    powers = registry.Unit(unit.expression).dimensionality
    named = (name for name, sample in _NAMED.items() if registry.Unit(sample).dimensionality == powers)
    return next(named, None) or str(powers or _root(unit.expression))


def _root(expression: str) -> Any:
    """Reduce a unit to pint's roots. Unlike dimensions, they tell bytes from degrees and from per cent."""
    return _registry().get_root_units(expression, check_nonmult=False)[1]


@cache
def converter(source: Unit, target: Unit) -> Callable[[float], float] | None:
    """Return the function from one unit's numbers to another's, if there is a fixed one."""
    if source == target:
        return float
    if not (source.expression and target.expression):
        return None
    factor, offset = 1.0, 0.0
    if source.expression != target.expression:
        money = source.expression.startswith("currency_") or target.expression.startswith("currency_")
        if money or not (source.exact and target.exact) or _root(source.expression) != _root(target.expression):
            return None
        try:
            offset, one = (_registry().convert(x, source.expression, target.expression) for x in (0.0, 1.0))
        except TypeError:  # A temperature inside a fraction.
            return None
        factor = one - offset
    return lambda number: (number * source.scale * factor + offset) / target.scale
