"""The inputs that the checks share, and their ways to state what must hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from dcli.errors import InputError, UsageError
from dcli.items import Column, Columns, Items, Rows, TableItem, Tables, Unit

Pair = tuple[str, str]

_NAMES = ("Ada Lovelace", "Zoë Müller", "Иван Петров", "Grace Hopper")
_PLACES = ("12 Mill Lane, York", "Hauptstraße 7, Köln", "Тверская 40, Москва", "301 Navy Road, Arlington")
USUAL: list[Pair] = [
    variant
    for name, place in zip(_NAMES, _PLACES, strict=True)
    for variant in ((name, place), (name, place), (name[:-1], place), (name.upper(), place[1:]), (name, ""))
]
"""Four people, each with an exact copy and some near ones."""
SMALL: dict[str, list[Pair]] = {
    **{f"{count} items": USUAL[1::3][:count] for count in (0, 1, 2, 5)},
    "ten equal items": USUAL[:1] * 10,
    "blank items": [("", ""), (" ", ""), USUAL[0]],
}


def items(unit: Unit, pairs: Sequence[Pair] = USUAL) -> Items:
    """Return one item of the unit for each pair of texts."""
    ids = [f"i{number}" for number in range(len(pairs))]
    if unit == "rows":
        return Rows(ids, {"name": [name for name, _ in pairs], "address": [place for _, place in pairs]})
    columns = [Column(f"{id_}.c", id_, name, place.split()) for id_, (name, place) in zip(ids, pairs, strict=True)]
    if unit == "columns":
        return Columns(columns)
    return Tables([TableItem(id_, [column]) for id_, column in zip(ids, columns, strict=True)])


def shuffled(count: int) -> list[int]:
    """Return the positions up to ``count`` in another order."""
    return [*range(count - 1, -1, -2), *range(count - 2, -1, -2)]


def partition(ids: Iterable[str], clusters: Iterable[object]) -> set[frozenset[str]]:
    """Return a partition in a form that compares equal however its clusters are numbered."""
    groups: dict[object, set[str]] = {}
    for id_, cluster in zip(ids, clusters, strict=True):
        groups.setdefault(cluster, set()).add(id_)
    return set(map(frozenset, groups.values()))


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


@contextmanager
def answer_or_clear_error(case: str) -> Iterator[None]:
    """Allow an error that is meant for users, and name the case in any other."""
    try:
        yield
    except (InputError, UsageError):
        return
    except Exception as error:
        error.add_note(f"on {case}")
        raise
