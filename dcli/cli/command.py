"""Commands whose flags include the shared ones, and those of the plugins that their arguments name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

import click
from click.core import ParameterSource

from dcli import registry
from dcli.cli.flags import SettingFlag
from dcli.cli.plugin_flags import Key, Plugins, misplaced, plugin_flags
from dcli.errors import UsageError
from dcli.options import settings

_SHARED, _OFFERED, _PRESUMED = "dcli.shared", "dcli.offered", "dcli.presumed"
_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS")


class Command(click.Command):
    """See `command`."""

    def __init__(
        self,
        *args: Any,
        example: str,
        reads: bool | Collection[str] = False,
        runs: bool = False,
        chooses: Mapping[str, registry.Kind] | None = None,
        implied: Callable[[Mapping[str, Any]], Iterable[Key]] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.example, self.reads, self.runs, self.chooses, self.implied = example, reads, runs, chooses or {}, implied

    def shared_flags(self) -> list[SettingFlag]:
        """Return the input flags and the running flags, as far as the command takes them."""
        groups: list[tuple[str, str, type]] = []
        if self.reads:
            from dcli.reading import Reading

            groups.append(("reading", "Input", Reading))
        if self.runs:
            from dcli.context import Run

            groups.append(("run", "Running", Run))
        kinds: dict[str, type[SettingFlag]] = {"jobs": _JobsFlag}
        omitted = () if isinstance(self.reads, bool) else self.reads
        return [
            kinds.get(setting.name, SettingFlag)(setting, [setting.flag], f"{key}__{setting.name}", section, None)
            for key, section, cls in groups
            for setting in settings(cls)
            if setting.name not in omitted
        ]

    def _chosen(self, context: click.Context, args: Sequence[str]) -> tuple[list[Key], list[Key]]:
        """Find the plugins that the arguments name, and those that they imply, before their own flags are known."""
        given: dict[str, Any] = {}
        for parameter in (*self.params, *context.meta[_SHARED]):
            default = parameter.get_default(context)
            given[str(parameter.name)] = default if isinstance(default, str) else None
            for arg, following in zip(args, [*args[1:], None], strict=False):
                flag, equals, value = arg.partition("=")
                if flag in parameter.opts and flag.startswith("-"):
                    given[str(parameter.name)] = value if equals else following
        named = [
            (kind, term.partition(":")[0])
            for name, kind in self.chooses.items()
            for term in re.split("[,+]", given[name] or "")
            if term
        ]
        if context.resilient_parsing:
            named = [key for key in named if registry.works(*key)]
        return named, [key for key in (self.implied(given) if self.implied else ()) if registry.works(*key)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_SHARED] = shared = self.shared_flags()
        named, ctx.meta[_PRESUMED] = self._chosen(ctx, args)
        loaders: list[Key] = [("loader", name) for name in registry.working("loader")] if self.reads else []
        taken = [flag for parameter in (*super().get_params(ctx), *shared) for flag in parameter.opts]
        ctx.meta[_OFFERED] = offered = plugin_flags([*dict.fromkeys(named + ctx.meta[_PRESUMED] + loaders)], taken)
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if hint := misplaced(error.option_name, offered, sorted(set(self.chooses.values()))):
                raise UsageError(f"there is no option {error.option_name} here", hint) from None
            raise

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *ctx.meta.get(_SHARED, ()), *chain(*ctx.meta.get(_OFFERED, {}).values())]

    def _plugins(self, ctx: click.Context) -> Plugins:
        offered = ctx.meta[_OFFERED]
        typed = {
            key: flag.opts[0]
            for key in ctx.meta[_PRESUMED]
            for flag in offered[key]
            if ctx.get_parameter_source(flag.name) is ParameterSource.COMMANDLINE
        }
        return Plugins({key: {f.setting.name: ctx.params.pop(f.name) for f in offered[key]} for key in offered}, typed)

    def invoke(self, ctx: click.Context) -> Any:
        for flag in ctx.meta[_SHARED]:
            ctx.params.setdefault(flag.name.partition("__")[0], {})[flag.setting.name] = ctx.params.pop(flag.name)
        plugins = self._plugins(ctx)
        if self.chooses or self.implied:
            ctx.params["plugins"] = plugins
        if self.reads:
            ctx.params["reading"]["loaders"] = [plugins.make(*key) for key in plugins.options if key[0] == "loader"]
            ctx.params["reading"]["notes"] = not (self.runs and ctx.params["run"]["quiet"])
        if ctx.params.get("inputs") == ():
            ctx.params["inputs"] = ("-",)
        if output := ctx.params.get("output"):
            from dcli.output import check_output

            check_output(output, ctx.params.get("inputs") or [ctx.params.get("file")])
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        flags = (parameter for parameter in self.get_params(ctx) if isinstance(parameter, click.Option))
        for section, parameters in groupby(flags, lambda flag: getattr(flag, "section", "Options")):
            with formatter.section(section):
                formatter.write_dl([record for p in parameters if (record := p.get_help_record(ctx))])
        if self.chooses:
            formatter.write_paragraph()
            formatter.write_text(
                "Name another plugin before --help to see its options; `dcli plugins` lists them. "
                "DCLI_<PLUGIN>_<OPTION> in the environment sets an option too."
            )
            for kind in dict.fromkeys(self.chooses.values()):
                formatter.write_paragraph()
                formatter.write_text(f"{kind.title()}s: {', '.join(registry.entries(kind))}")

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write("".join(f"  {line}\n" for line in self.example.splitlines()))


class _JobsFlag(SettingFlag):
    """Takes effect before the other flags are read, since reading ``--links`` loads NumPy."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.is_eager = True

    def _checked(self, context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        _limit_threads(super()._checked(context, parameter, value))
        return value


def _limit_threads(jobs: int) -> None:
    """Size native thread pools before their libraries load, and have idle threads sleep rather than spin."""
    from dcli.context import available_cpus

    for variable in _POOLS:
        if jobs or variable not in os.environ:
            os.environ[variable] = str(jobs or available_cpus())
    os.environ.setdefault("GOMP_SPINCOUNT", "300")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def command(
    name: str,
    *,
    example: str,
    reads: bool | Collection[str] = False,
    runs: bool = False,
    chooses: Mapping[str, registry.Kind] | None = None,
    implied: Callable[[Mapping[str, Any]], Iterable[Key]] | None = None,
) -> Callable[[Callable[..., None]], Command]:
    """Like ``click.command``, with dcli's shared flags. The function gets up to three more arguments.

    ``reading``, with ``reads``: the input flags, as keywords for `dcli.load`. A collection names flags to omit.
    ``run``, with ``runs``: ``--seed``, ``--jobs``, ``--device`` and ``--quiet``, as keywords for any step.
    ``plugins``, with ``chooses`` or ``implied``: a `Plugins`. ``chooses`` maps the parameters whose values
    name plugins to their kind, and ``implied`` adds plugins given the raw values. These plugins' options
    become flags.
    """
    return click.command(name, Command, example=example, reads=reads, runs=runs, chooses=chooses, implied=implied)
