"""Finds plugins by entry-point name, and loads only those that are asked for."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from itertools import chain
from typing import Any, Literal, get_args

import pluggy

from dcli import hookspecs
from dcli.errors import PluginError, UsageError, suggest
from dcli.options import settings, validate

Kind = Literal["loader", "writer", "embedder", "clusterer", "evaluator", "labeller", "command"]
KINDS: tuple[Kind, ...] = get_args(Kind)
METHODS = dict(zip(KINDS, ("load", "write", "fit", "cluster", "evaluate", "label"), strict=False))

_LOADED: dict[tuple[Kind, EntryPoint], Any] = {}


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


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """Look only at names that can be hooks, since start-up registers every plugin."""
        return super().parse_hookimpl_opts(plugin, name) if name.startswith("dcli_") else None


@cache
def _manager() -> pluggy.PluginManager:
    manager = _Manager("dcli")
    manager.add_hookspecs(hookspecs)
    return manager


def _call_hook(kind: Kind, module: object) -> Any:
    """Call one module's hook alone, so that no other plugin's fault can reach it."""
    manager = _manager()
    try:
        manager.register(module, "current")
        manager.check_pending()
        return getattr(manager.hook, f"dcli_{kind}")()
    finally:
        manager.unregister(name="current")


def _check_shape(kind: Kind, found: Any) -> None:
    """Refuse what would otherwise fail later, in a command that only looks at the plugin in passing."""
    if found is None:
        raise LookupError(f"it does not implement dcli_{kind}")
    if kind == "command":
        import click

        if not isinstance(found, click.Command):
            raise TypeError("dcli_command must return a click command")
        return
    if not (isinstance(found, type) and callable(getattr(found, METHODS[kind], None))):
        raise TypeError(f"dcli_{kind} must return a class with a {METHODS[kind]} method")
    validate(found())
    if kind in ("loader", "writer"):
        extensions = getattr(found, "extensions", None)
        if not (isinstance(extensions, tuple) and extensions and all(one.startswith(".") for one in extensions)):
            raise TypeError("its extensions must be a tuple such as ('.csv',)")
        magic = getattr(found, "magic", ())
        if not (isinstance(magic, tuple) and all(isinstance(one, bytes) and one for one in magic)):
            raise TypeError("its magic must be a tuple of bytes")
    if kind == "evaluator" and not set(getattr(found, "needs", ())) <= {"truth", "vectors", "labels"}:
        raise TypeError("its needs may list only truth, vectors and labels")


def _load(kind: Kind, entry: EntryPoint) -> Any:
    """Return what an entry point's hook returns, or else the error to raise when it is used."""
    if (kind, entry) not in _LOADED:
        try:
            with redirect_stdout(sys.stderr):  # A print at import must not reach the data.
                found = _call_hook(kind, entry.load())
                _check_shape(kind, found)
        except (Exception, SystemExit) as error:
            message = f"the {kind} {entry.name!r} is broken: {describe(error)}"
            found = PluginError(message, hint=f"reinstall or uninstall {provider(entry)}")
            found.__cause__ = error
        _LOADED[kind, entry] = found
    return _LOADED[kind, entry]


def describe(error: BaseException) -> str:
    """Return any exception as one line."""
    return f"{type(error).__name__}: {' '.join(str(error).split())}"


def find(kind: Kind, name: str) -> Any:
    """Import one plugin, and return what its hook returns."""
    if name not in entries(kind):
        raise UsageError(f"there is no {kind} {name!r}", hint=suggest(name, entries(kind), f"{kind}s"))
    entry, *rivals = entries(kind)[name]
    if rivals:
        owners = " and ".join(sorted(map(provider, [entry, *rivals])))
        raise PluginError(f"the {kind} name {name!r} is claimed by {owners}", hint="uninstall one of them")
    found = _load(kind, entry)
    if isinstance(found, PluginError):
        raise found
    return found


def works(kind: Kind, name: str) -> bool:
    """Say whether `find` would succeed."""
    found = entries(kind).get(name, ())
    return len(found) == 1 and not isinstance(_load(kind, found[0]), PluginError)


@cache
def warn(message: str) -> None:
    """Report a fault of the installation once, even in a quiet run: it may have changed the result."""
    print(f"warning: {message}", file=sys.stderr)


def working(kind: Kind, report: bool = False) -> dict[str, Any]:
    """Return every plugin of a kind that loads. Pass ``report`` where the lack of another may change a result."""
    found = {}
    for name in entries(kind):
        try:
            found[name] = find(kind, name)
        except PluginError as error:
            if report:
                warn(f"{error}; it is left out")
    return found


@cache
def claimant(kind: Literal["loader", "writer"], extension: str) -> Any:
    """Return the plugin for a file extension, or None. A broken plugin is taken to claim its own name."""
    names = [
        name
        for name, found in entries(kind).items()
        if any(extension in getattr(_load(kind, entry), "extensions", [f".{name}"]) for entry in found)
    ]
    usable = working(kind, report=not names)
    names.sort(key=lambda name: (name not in usable, f".{name}" != extension))
    if len(names) > 1:
        warn(f"the {kind}s {' and '.join(map(repr, names))} claim {extension} files; {names[0]!r} is used")
    return find(kind, names[0]) if names else None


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
    cls = type(component)
    loaded = (entry.name for (_, entry), found in _LOADED.items() if found is cls)
    declared = (name for kind in KINDS for name, (entry, *_) in entries(kind).items() if entry.module == cls.__module__)
    return getattr(component, "plugin_name", None) or next(chain(loaded, declared), cls.__name__.lower())


def culprit(error: BaseException) -> str | None:
    """Name the innermost plugin that was at work when an error was raised."""
    from traceback import walk_tb

    for frame, _ in reversed(list(walk_tb(error.__traceback__))):
        owner = frame.f_locals.get(frame.f_code.co_varnames[0]) if frame.f_code.co_argcount else None
        for (kind, entry), found in _LOADED.items():
            if type(owner) is found:
                return f"the {kind} {entry.name!r}"
    return None


def summary(component: Any) -> str:
    """Return the first line of a plugin's description."""
    text: str = (component.__doc__ if isinstance(component, type) else component.help) or ""
    return text.strip().partition("\n")[0]
