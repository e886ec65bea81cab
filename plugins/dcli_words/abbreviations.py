"""The short forms and variants that are usual in English headers."""

import re

_SPELLINGS = {
    "account": "acct",
    "address": "addr",
    "amount": "amt",
    "customer": "cust",
    "date": "dt",
    "date of birth": "dob|birth ?date|birthday",
    "department": "dept",
    "description": "desc|descr",
    "email": "e ?mail address|e mail|^mail$",
    "employee": "emp",
    "first name": "fname|firstname|given name|forename",
    "gender": "sex",
    "last name": "lname|lastname|family name|surname",
    "latitude": "lat",
    "longitude": "lon|lng",
    "manager": "mgr",
    "phone": "(?:tel|telephone|phone)(?: number| no)?",
    "postal code": "zip ?code|^zip|zip$|post ?code",
    "quantity": "qty",
}
_IN_FULL = list(_SPELLINGS)
_SHORT = re.compile(rf"\b(?:{'|'.join(f'({short})' for short in _SPELLINGS.values())})\b")
_KEY = re.compile(r"\b(account|customer|employee|invoice|order) (?:no|nr|num|number)$")


def in_full(header: str) -> str:
    """Write out the usual abbreviations in a folded header."""
    return _KEY.sub(r"\1 id", _SHORT.sub(lambda found: _IN_FULL[(found.lastindex or 0) - 1], header))
