"""Dates in any usual order, with numbered or named months, and optionally a time."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

_NAMES = (
    "january januar janvier janv enero ene gennaio gen janeiro januari",
    "february februar février févr febrero febbraio fevereiro fev februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril avr abril abr aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet juil julio luglio julho",
    "august août agosto augustus",
    "september sept septembre septiembre settembre setembro",
    "october oktober okt octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember dez décembre déc diciembre dicembre dezembro",
)
_MONTHS = {
    name: str(number)
    for number, names in enumerate(_NAMES, 1)
    for name in (*names.split(), names[:3])  # English comes first, and is also known by three letters.
}
_YEAR, _DAY, _NAME = r"(?P<y>[0-9]{4}|[0-9]{2})", r"(?P<d>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<m>[^\W\d_]{3,10})\.?"
_TIME = (
    r"(?:(?:,? |T)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,](?P<part>[0-9]+))?)?"
    r"(?: ?(?P<half>[AaPp])[Mm])?(?: ?(?:Z|UTC|(?P<zone>[-+][0-9]{2}):?(?P<rest>[0-9]{2})?))?)?"
)
_ISO = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}:[0-9]{2})?)(?:(?<=:..)Z)?")
"""The commonest forms, which are all but canonical."""
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        rf"(?P<d>[0-9]{{1,2}})(?P<mark>[-/.])(?P<m>[0-9]{{1,2}})(?P=mark){_YEAR}",
        r"(?P<y>[0-9]{4})([-/.])(?P<m>[0-9]{1,2})\2(?P<d>[0-9]{1,2})",
        rf"(?:[A-Za-z]{{3,9}},? )?{_DAY}(?:\.? |-|/| de )?{_NAME}(?:,? |-|/| de )?{_YEAR}",
        rf"(?:[A-Za-z]{{3,9}},? )?{_NAME} {_DAY},? {_YEAR}",
        r"(?P<y>[0-9]{4})年(?P<m>[0-9]{1,2})月(?P<d>[0-9]{1,2})日",
    )
]
_EPOCH, _ONE_DAY = datetime(1970, 1, 1), timedelta(days=1)


def _spelling(match: re.Match[str], month: str, day: str) -> str:
    """Spell a date by its shape, so that a mistyped 31.02.1990 still resembles 1990-02-21."""
    year = match["y"] if len(match["y"]) == 4 else f"{20 if match['y'] < '40' else 19}{match['y']}"
    date = f"{year}-{month.zfill(2)}-{day.zfill(2)}"
    if match["hour"] is None:
        return date
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] in "Pp")
    stamp = f"{date} {hour:02}:{match['minute']}:{match['second'] or '00'}"
    if zone := match["zone"]:
        try:
            offset = timedelta(hours=int(zone), minutes=int(zone[0] + (match["rest"] or "0")))
            stamp = str(datetime.fromisoformat(stamp) - offset)
        except (ValueError, OverflowError):
            return match[0]
    part = (match["part"] or "").rstrip("0")
    return f"{stamp}.{part}" if part else stamp.removesuffix(" 00:00:00")


def _month_first(matches: list[re.Match[str]], known: set[str]) -> bool:
    """Settle 3/1/24: by days past the 12th, then by the column's other dates, then by who writes dates so."""
    lean = sum((int(match["m"]) > 12) - (int(match["d"]) > 12) for match in matches)
    lean = lean or sum(
        (_spelling(match, match["d"], match["m"]) in known) - (_spelling(match, match["m"], match["d"]) in known)
        for match in matches
    )
    return lean > 0 if lean else any(m["mark"] == "/" and len(m["d"] + m["m"]) < 4 for m in matches)


def orders(texts: Iterable[str]) -> set[str]:
    """Return which of ``day`` and ``month`` stand first in those texts that can be read only one way."""
    pairs = ((int(match["d"]), int(match["m"])) for match in map(_FORMS[0].fullmatch, texts) if match)
    return {"day" if a > b else "month" for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31}


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """Spell those texts that are dates. Times with a zone are given in UTC."""
    spelt: dict[str, str] = {}
    by_mark = defaultdict[str, list[re.Match[str]]](list)
    for text in texts:
        if match := _ISO.fullmatch(text):
            spelt[text] = match[1].replace("T", " ").removesuffix(" 00:00:00")
            continue
        for form in _FORMS:
            if match := form.fullmatch(text):
                if form is not _FORMS[0]:
                    if month := match["m"] if match["m"].isdigit() else _MONTHS.get(match["m"].lower()):
                        spelt[text] = _spelling(match, month, match["d"])
                elif match["mark"] == "/" or len(match["y"]) == 4 or len(match["d"] + match["m"]) == 4:
                    by_mark[match["mark"]].append(match)  # The test above leaves out versions, such as 1.2.10.
                break
    known = set(spelt.values())
    for matches in by_mark.values():
        usual = _month_first(matches, known)
        for match in matches:
            first, second = match["d"], match["m"]
            small, large = sorted((int(first), int(second)))
            if small > 31 or (small > 12 and len(match["y"]) == 2):
                continue
            month_first = int(first) == small if small <= 12 < large <= 31 else usual
            spelt[match[0]] = _spelling(match, first, second) if month_first else _spelling(match, second, first)
    return spelt


def value(spelling: str) -> float | None:
    """Return the days from 1970 to a canonical spelling, if there is such a day."""
    try:
        return (datetime.fromisoformat(spelling) - _EPOCH) / _ONE_DAY
    except (ValueError, TypeError):
        return None
