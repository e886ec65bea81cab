"""Turns plugins' options into flags and environment variables, and their values back into plugins."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from dcli import registry
from dcli.cli.flags import SettingFlag
from dcli.errors import UsageError
from dcli.options import Setting, settings

if TYPE_CHECKING:
    from dcli.protocols import Embedder

Key = tuple[registry.Kind, str]
"""A plugin's kind and name."""


def _options(key: Key) -> tuple[Setting, ...]:
    return settings(registry.find(*key))


def plugin_flags(chosen: Sequence[Key], taken: Collection[str] = ()) -> dict[Key, list[SettingFlag]]:
    """Return each plugin's flags: ``--<plugin>-<option>``, and ``--<option>`` where that is unambiguous.

    The flags in ``taken`` win over every plugin's. Loaders, which nobody named, yield to the other plugins.
    """
    declared = [(kind, name, setting) for kind, name in chosen for setting in _options((kind, name))]
    claims = Counter(flag.lstrip("-") for flag in taken)
    claims.update(f"{name}-{setting.flag}" for _, name, setting in declared)
    claims_among_named = claims + Counter(setting.flag for kind, _, setting in declared if kind != "loader")
    claims_among_all = claims + Counter(setting.flag for _, _, setting in declared)
    flags: dict[Key, list[SettingFlag]] = {key: [] for key in chosen}
    for number, (kind, name, setting) in enumerate(declared):
        full = f"{name}-{setting.flag}"
        plain = (claims_among_all if kind == "loader" else claims_among_named)[setting.flag] == 1
        names = [setting.flag] * plain + [full if claims[full] == 1 else f"{kind}-{full}"]
        variable = re.sub(r"\W", "_", f"DCLI_{full}").upper()
        flags[kind, name].append(SettingFlag(setting, names, f"plugin__{number}", f"{kind.title()} {name}", variable))
    return flags


def misplaced(flag: str, offered: Mapping[Key, Sequence[SettingFlag]], kinds: Collection[registry.Kind]) -> str | None:
    """Return a hint for an unknown flag that is ambiguous, or that belongs to a plugin that was not named."""
    if meant := [one.opts[-1] for flags in offered.values() for one in flags if f"--{one.setting.flag}" == flag]:
        return f"several plugins have it: write {' or '.join(meant)}"
    owners = [
        f"the {kind} {name}"
        for kind in kinds
        for name in registry.working(kind)
        if any(flag in one.opts for one in plugin_flags([(kind, name)])[kind, name])
    ]
    return f"it belongs to {' and '.join(owners)}, which this command line does not name" if owners else None


@dataclass(frozen=True)
class Plugins:
    """Builds plugins with the options that the command line and the environment gave them."""

    options: Mapping[Key, Mapping[str, Any]]
    typed: Mapping[Key, str]
    """A flag that was given, for each plugin that was only presumed to be the one to run."""

    def make(self, kind: registry.Kind, name: str) -> Any:
        options = self.options.get((kind, name))
        if options is None:  # A default that only the input could tell.
            for (its_kind, presumed), flag in self.typed.items():
                if its_kind == kind:
                    message = f"{flag} was read as an option of {presumed}, but this input goes to the {kind} {name}"
                    raise UsageError(message, hint=f"name the {kind} that you mean, or add --unit")
            flags = plugin_flags([(kind, name)])[kind, name]
            values = click.Command(name, params=[*flags], add_help_option=False).make_context(name, []).params
            options = {flag.setting.name: values[flag.name] for flag in flags}
        return registry.plugin(kind, name, **options)

    def embedder(self, spec: str) -> Embedder:
        """Build the embedder of a ``--with`` value, which may join several."""
        from dcli.joined import parse_embedder

        return parse_embedder(spec, lambda name: self.make("embedder", name))
