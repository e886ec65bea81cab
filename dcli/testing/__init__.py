"""A conformance suite for plugins, which every built-in passes. It needs no test framework.

def test_conforms():
    dcli.testing.check("clusterer", "leader")
"""

from __future__ import annotations

import dataclasses
import io
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import click

from dcli import registry
from dcli.options import settings
from dcli.testing import files, steps
from dcli.testing.samples import require

__all__ = ["ConformanceError", "check"]

_HEAVY = ("numpy", "pandas", "pyarrow", "rich", "scipy", "sklearn", "torch")
_IMPORTS = "import sys; from dcli import registry; registry.find(*sys.argv[1:]); print(*sys.modules)"


class ConformanceError(AssertionError):
    """A plugin failed some checks, which the message lists."""


def _imports_nothing_heavy(kind: registry.Kind, name: str) -> None:
    done = subprocess.run([sys.executable, "-c", _IMPORTS, kind, name], capture_output=True, text=True, check=True)
    heavy = sorted(set(done.stdout.split()).intersection(_HEAVY))
    require(not heavy, f"its module imports {', '.join(heavy)}, which slows every command; import inside methods")


def _describes_itself(plugin: Any) -> None:
    cls: Any = type(plugin)
    require(dataclasses.is_dataclass(cls), "it is not a dataclass")
    require(not registry.summary(cls).startswith(f"{cls.__name__}("), "it has no docstring")
    require(all(setting.option.help for setting in settings(cls)), "an option has no help")


def _has_help_and_an_example(command: click.Command) -> None:
    require(registry.summary(command), "it has no docstring")
    require(f"dcli {command.name}" in getattr(command, "example", ""), "it shows no example of itself")
    for option in (one for one in command.params if isinstance(one, click.Option) and not one.hidden):
        require(option.help, f"{option.opts[0]} has no help")
        plain = isinstance(option.default, str | int | float) and not option.is_flag
        require(option.show_default or not plain, f"{option.opts[0]} does not show its default")


def _suite(kind: registry.Kind, plugin: Any, sample: Path | None) -> list[Callable[[], None]]:
    if kind == "command":
        return [partial(_has_help_and_an_example, plugin)]
    if kind == "loader":
        if sample is None:
            raise TypeError("a loader is checked on a file: pass sample=PATH")
        checks = [partial(one, plugin, sample) for one in files.LOADER]
    else:
        checks = [partial(one, plugin) for one in (files.WRITER if kind == "writer" else steps.CHECKS[kind])]
    return [partial(_describes_itself, plugin), *checks]


def check(kind: registry.Kind, plugin: Any, /, *, sample: str | os.PathLike[str] | None = None, **options: Any) -> None:
    """Run every check for a plugin of this kind, and raise `ConformanceError` if any fails.

    ``plugin`` is an installed plugin's name, which ``options`` configure, or a plugin object.
    ``sample`` is a small file for a loader to read.
    """
    suite: list[Any] = []
    if isinstance(plugin, str):
        suite.append(partial(_imports_nothing_heavy, kind, plugin))
        plugin = registry.find(kind, plugin) if kind == "command" else registry.plugin(kind, plugin, **options)
    failures: list[str] = []
    cause = None
    for one in suite + _suite(kind, plugin, None if sample is None else Path(sample)):
        try:
            with redirect_stdout(io.StringIO()) as printed:
                one()
            require(not printed.getvalue(), "it prints to stdout, which is for data alone")
        except Exception as error:
            reason = str(error) if type(error) is AssertionError else registry.describe(error)
            notes = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
            failures.append(f"{one.func.__name__.strip('_').replace('_', ' ')}: {reason}{notes}")
            cause = cause or error
    if failures:
        name = plugin.name if kind == "command" else registry.name_of(plugin)
        raise ConformanceError("\n  ".join([f"the {kind} {name!r} fails these checks:", *failures])) from cause
