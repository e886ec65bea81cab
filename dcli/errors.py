"""Errors that users see as one line and a hint, never as a traceback."""

from __future__ import annotations

from collections.abc import Iterable


class DcliError(Exception):
    """A failure that says what is wrong and, in ``hint``, what to try."""

    exit_code = 1

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


class InputError(DcliError):
    """The data cannot be used as it is."""


class PluginError(DcliError):
    """A plugin failed to load, or broke its contract."""


class UsageError(DcliError):
    """The flags or arguments are wrong, whatever the data."""

    exit_code = 2


def suggest(name: str, known: Iterable[str], noun: str) -> str:
    """Return a hint for a misspelt name: the nearest known one, or else a list of them."""
    from difflib import get_close_matches

    names = list(known)
    if close := get_close_matches(name, names, n=1):
        return f"did you mean {close[0]!r}?"
    return f"{noun}: {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}"
