"""Options declared once, as annotated dataclass fields. Flags, help and validation derive from them."""

from __future__ import annotations

import dataclasses
import operator
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from dcli.errors import UsageError

_TYPES = (bool, int, float, str, Path, list)
_BOUNDS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}


@dataclass(frozen=True)
class Option:
    """Marks a field as an option: ``radius: Annotated[float, Option("Reach.", above=0)] = 0.2``.

    The field's type is ``bool``, ``int``, ``float``, ``str``, ``Path``, a ``Literal`` of strings or
    ``Sequence[str]`` (written ``a,b``), optionally ``| None``. It must have a default.
    """

    help: str
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    metavar: str | None = None


@dataclass(frozen=True)
class Setting:
    """One declared option, with its annotation taken apart."""

    name: str
    type: Any
    choices: tuple[str, ...]
    default: Any
    option: Option

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    def problem(self, value: Any) -> str | None:
        """Say why ``value`` is not allowed, if it is not."""
        if value is None:
            return None
        if self.choices and value not in self.choices:
            return f"must be one of {', '.join(self.choices)}, not {value!r}"
        if self.type in (int, float) and not isinstance(value, Integral if self.type is int else Real):
            return f"must be {'a whole' if self.type is int else 'a'} number, not {value!r}"
        for bound, holds in _BOUNDS.items():
            limit = getattr(self.option, bound)
            if limit is not None and not holds(value, limit):
                return f"must be {bound.replace('_', ' ')} {limit}, not {value}"
        return None


@cache
def settings(cls: type) -> tuple[Setting, ...]:
    """Return the options that a dataclass declares."""
    if not dataclasses.is_dataclass(cls):
        return ()
    if not any("Annotated" in str(field.type) for field in dataclasses.fields(cls)):
        return ()  # Its other annotations need not resolve at run time.
    hints = get_type_hints(cls, include_extras=True)
    found = []
    for field in dataclasses.fields(cls):
        kind, *marks = get_args(hints[field.name]) if get_origin(hints[field.name]) is Annotated else [None]
        option = next((mark for mark in marks if isinstance(mark, Option)), None)
        if option is None:
            continue
        if get_origin(kind) in (Union, UnionType):
            kind = next(part for part in get_args(kind) if part is not NoneType)
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        base = str if choices else list if get_origin(kind) else kind
        if field.default is dataclasses.MISSING:
            raise TypeError(f"the option {field.name} needs a plain default")
        if base not in _TYPES:
            raise TypeError(f"the option {field.name} cannot be a {kind}")
        found.append(Setting(field.name, base, choices, field.default, option))
    return tuple(found)


def validate(instance: object, cls: type | None = None) -> None:
    """Refuse an instance with an option outside its declared range."""
    owner: type = cls or type(instance)
    for setting in settings(owner):
        if problem := setting.problem(getattr(instance, setting.name)):
            raise UsageError(f"{setting.name} {problem}")
