"""Numbers with either decimal mark, thousands marks, currency signs and any way of being negative."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from unicodedata import normalize

_SIGNS = "$€£¥₹₽₩₺₪%"
_SIGN = f"[{_SIGNS}]|USD|EUR|GBP|CHF|JPY"
_PLAIN = re.compile(r"0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.(?![0-9]{3}$)[0-9]*[1-9]")
"""Numbers that are canonical as they stand, whatever the column's decimal mark."""
_FRAME = re.compile(
    rf"(\()?(-)?(?:({_SIGN}) ?)?(-)?([0-9.,][0-9.,' ]*(?<! ))(?:[eE]([-+]?[0-9]{{1,3}}))?(-)?(?: ?({_SIGN}))?(?(1)\))"
)
_BODIES = {
    point: re.compile(
        rf"(0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:([{group}' ])[0-9]{{3}})(?:\2[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}|(?=[{point}]))(?:[{point}]([0-9]+))?"
    )
    for point, group in ((".", ","), (",", r"\."))
}
_ASCII = str.maketrans("−–’", "--'")
_UNGROUPED = str.maketrans("", "", ".,' ")


def wrapped(text: str) -> bool:
    """Say whether a text could be a number with signs on both sides, such as ``($12)`` or ``-12 €``."""
    return text.startswith(("(", "-", "−", "–", ".")) and any(map(str.isdigit, text[:4]))


def _spelling(frame: re.Match[str], body: re.Match[str]) -> str:
    whole, fraction = body[1].translate(_UNGROUPED), body[3] or ""
    if frame[6]:
        digits, point = whole + fraction, len(whole) + int(frame[6])
        digits = "0" * -point + digits.ljust(point, "0")
        whole, fraction = digits[: max(point, 0)], digits[max(point, 0) :]
    text = f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").rstrip(".")
    return f"-{text}" if text != "0" and any(frame.group(1, 2, 4, 7)) else text


def _points_group(bodies: list[str], others: Iterable[str]) -> bool:
    """Say whether the likes of 1.170 are thousands: the column's bare numbers reach the hundreds, but no further."""
    wholes = [len(body) - 4 for body in bodies if "." in body]
    if not wholes or max(wholes) > 2 or any("," in body for body in bodies):
        return False
    return max((len(text.lstrip("-")) for text in chain(others, bodies) if "." not in text), default=0) == 3


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """Spell those texts that are numbers. The ones that show their decimal mark settle those like 1,234."""
    spelt: dict[str, str] = {}
    signs: dict[str, str] = {}
    votes = Counter[str]()
    doubtful = []
    for text in texts:
        if _PLAIN.fullmatch(text):
            spelt[text] = text
            if "." in text:
                votes["."] += 1
            continue
        frame = _FRAME.fullmatch(text if text.isascii() else normalize("NFKC", text).translate(_ASCII))
        if frame is None or (frame[6] and frame[6].isdigit() and frame[5].isdigit()):  # 12E4 is a code.
            continue
        point, comma = _BODIES["."].fullmatch(frame[5]), _BODIES[","].fullmatch(frame[5])
        if point and comma:
            doubtful.append((text, frame, point, comma))
        elif body := point or comma:
            spelt[text] = _spelling(frame, body)
            votes["." if point else ","] += 1
        else:
            continue
        if sign := frame[3] or frame[8]:
            signs[text] = sign
    decimal_comma = votes[","] > votes["."] if votes else _points_group([frame[5] for _, frame, *_ in doubtful], spelt)
    for text, frame, point, comma in doubtful:
        spelt[text] = _spelling(frame, comma if decimal_comma else point)
    if len(set(signs.values())) > 1:  # Twelve dollars are not twelve euros.
        spelt.update({text: f"{spelt[text]} {sign}" for text, sign in signs.items()})
    return spelt


def value(spelling: str) -> float | None:
    """Return the number behind a canonical spelling."""
    number = float(spelling.partition(" ")[0])
    return number if math.isfinite(number) else None
