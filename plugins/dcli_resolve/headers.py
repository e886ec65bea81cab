"""What headers say that the cells cannot.

Relatives, colleagues and the sizes of one shirt agree on nearly all columns, just as duplicates do. Only the meaning
of the few that differ tells them from a move, a new number or a slip.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from dcli_graph.kernels import Array
from dcli_resolve.compare import FLAGS, OTHER_NAME
from dcli_resolve.model import COSTS, DISCOUNT, RENAMING, VARYING, VETO
from dcli_resolve.roles import is_given_name
from dcli_text.folding import header_text

_STREET = "(ad+res+e?|addr|street|house|stra(ss|ß)e|rue|calle|direcci[oó]n)[0-9]*"
_AREA = (
    "(city|town|suburb|county|state|province|country|post ?code|postal|zip|zipcode|plz|ort|stadt|ville|ciudad)[0-9]?"
)
_NO_PLACE = "[a-z]*mail|ip|web|birth"
_SURNAME = "(last|family|sur|l) ?name|nachname|achternaam|^last$"
_NAME = "^((full|customer|client|contact|person|patient|member) ?)?name$|^(customer|contact|person|nombre)$"
_BIRTH = "birth ?(date|day)?|born|dob|geburtsdatum|naissance|nacimiento"
_ANY_NAME = "(?<!company )(?<!employer )(?<!street )(?<!agent )name"
_FIRM = "company|employer|firm|business|organi[sz]ation|tenant|vendor|supplier"
_JOB, _ADVERT = "^((job )?title|position|role)$", "job description|^description$|salary"
_NO_VARIANT = "phone|e ?mail|website|gtin|ean|upc|barcode"
"""What can be called is no product, and may change its size. A barcode tells variants apart better than words do."""
_VARIANT = "^((product|item|variant|shoe) )?(size|colou?r|variant|flavou?r|gr(ö|oe)(ß|ss)e|farbe|taille|couleur|talla)$"
_DWELLING = "^(unit|apt|apartment|flat|suite)( no| number)?$"

_AN_ADDRESS, _ALL_CONTACTS = 1.0, 2.5
"""About the information that these hold. Another name cancels what a household or an office may share."""


def _headed(names: Sequence[str], words: str) -> Array:
    return np.array([bool(re.search(rf"\b({words})\b", header_text(name))) for name in names])


def _places(names: Sequence[str], words: str = f"{_STREET}|{_AREA}") -> Array:
    places: Array = _headed(names, words) & ~_headed(names, _NO_PLACE)
    return places


def homes(names: Sequence[str]) -> Array:
    """Mark the columns of a person's address. Another number there is a slip or a move, and makes no other person."""
    return _places(names) & any(map(is_given_name, names))


def header_costs(names: Sequence[str]) -> Array:
    """Return the ``costs`` of the model that go by the headers."""
    headed, costs = partial(_headed, names), np.zeros((len(COSTS), len(names)))
    if not (places := _places(names)).all():  # An address counts as little more than one column.
        costs[DISCOUNT, places] = max(0, 1 - 1.3 / max(places.sum(), 1))

    given, whole, housed = np.array(list(map(is_given_name, names))), headed(_NAME), _places(names, _STREET).any()
    if given.any() and not headed(_BIRTH).any():  # A date of birth would tell people apart better.
        costs[RENAMING, given], costs[RENAMING, headed(_SURNAME)] = _ALL_CONTACTS, _AN_ADDRESS
    elif given.any() or whole.any():
        costs[RENAMING, given if given.any() else whole] = _AN_ADDRESS * housed
    elif not headed(_ANY_NAME).any():
        firms = headed(_FIRM).any()
        costs[RENAMING, headed(_JOB)] = _ALL_CONTACTS * (firms and headed(_ADVERT).any())
        costs[VARYING, headed(_DWELLING)] = VETO * (housed and not firms)
    if not (housed or headed(_NO_VARIANT).any()):
        costs[VARYING, headed(_VARIANT)] = VETO
    return costs


def trust_in_names(names: Sequence[str], evidence: Array) -> float:
    """Return how far another given name means another person, from 0 to 1, given the evidence of much alike pairs.

    Relatives and colleagues seldom differ in the surname alone. Errors strike that as often as the given name.
    """
    other = evidence[:, :, FLAGS] & OTHER_NAME > 0
    given, last = other[:, list(map(is_given_name, names))].any(axis=1), other[:, _headed(names, _SURNAME)].any(axis=1)
    return float(np.clip(2 - 3 * (last & ~given).sum() / (given.sum() + 10), 0, 1))
