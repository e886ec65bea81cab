"""Finds plugins by entry-point name, and loads only those that are asked for."""

from __future__ import annotations

from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Any, Literal, get_args

import pluggy

from dcli import hookspecs
from dcli.errors import PluginError, UsageError, suggest
from dcli.options import settings, validate

Kind = Literal["loader", "writer", "embedder", "clusterer", "evaluator", "labeller", "command"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@cache
def _installed() -> EntryPoints:
    return entry_points()  # type: ignore[return-value,unused-ignore]


@cache
def entries(kind: Kind) -> dict[str, list[EntryPoint]]:
    """Return the entry points of a kind by name, importing none. Several under one name are a clash."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(_installed().select(group=f"dcli.{kind}s"), key=lambda entry: entry.name):
        found.setdefault(entry.name, []).append(entry)
    return found


def provider(entry: EntryPoint) -> str:
    """Name the distribution that an entry point comes from."""
    return entry.dist.name if entry.dist else entry.value


@cache
def find(kind: Kind, name: str) -> Any:
    """Import one plugin, and return what its hook returns."""
    if name not in entries(kind):
        raise UsageError(f"there is no {kind} {name!r}", hint=suggest(name, entries(kind), f"{kind}s"))
    entry, *rivals = entries(kind)[name]
    if rivals:
        owners = " and ".join(sorted(map(provider, [entry, *rivals])))
        raise PluginError(f"the {kind} name {name!r} is claimed by {owners}", hint="uninstall one of them")
    manager = pluggy.PluginManager("dcli")
    manager.add_hookspecs(hookspecs)
    try:
        manager.register(entry.load())
        manager.check_pending()
        found = getattr(manager.hook, f"dcli_{kind}")()
        if found is None:
            raise LookupError(f"{entry.value} does not implement dcli_{kind}")
        if kind != "command":
            settings(found)
    except (Exception, SystemExit) as error:
        raise PluginError(
            f"the {kind} {name!r} is broken: {type(error).__name__}: {error}",
            hint=f"reinstall or uninstall {provider(entry)}",
        ) from error
    return found


def working(kind: Kind) -> dict[str, Any]:
    """Return every plugin of a kind that loads. ``dcli plugins`` reports the others."""
    found = {}
    for name in entries(kind):
        try:
            found[name] = find(kind, name)
        except PluginError:
            continue
    return found


def plugin(kind: Kind, name: str, /, **options: Any) -> Any:
    """Return a configured plugin, as in ``plugin("clusterer", "linkage", threshold=0.4)``."""
    cls = find(kind, name)
    known = [setting.name for setting in settings(cls)]
    for option in options.keys() - known:
        raise UsageError(f"the {kind} {name!r} has no option {option!r}", hint=suggest(option, known, "options"))
    return configured(kind, cls(**options))


def configured(kind: Kind, choice: Any) -> Any:
    """Return a valid plugin object, given one or given its name."""
    if isinstance(choice, str):
        return plugin(kind, choice)
    validate(choice)
    return choice


def name_of(component: object) -> str:
    """Return the name of a plugin object, for messages and metadata."""
    module = type(component).__module__
    named = (name for kind in KINDS for name, (entry, *_) in entries(kind).items() if entry.module == module)
    return getattr(component, "plugin_name", None) or next(named, type(component).__name__.lower())


def summary(component: Any) -> str:
    """Return the first line of a plugin's description."""
    text: str = getattr(component, "help", None) or component.__doc__ or ""
    return text.strip().partition("\n")[0]
