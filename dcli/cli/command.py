"""Commands whose flags include the shared ones, and those of the plugins that their arguments name."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from dcli import registry
from dcli.cli.flags import SettingFlag
from dcli.options import settings

if TYPE_CHECKING:
    from dcli.protocols import Embedder

_CHOSEN = "dcli.chosen"
_FLAGS = "dcli.flags"
_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS")


@dataclass(frozen=True)
class Plugins:
    """Builds plugins with the options that the command line gave them."""

    options: Mapping[tuple[str, str], Mapping[str, Any]]

    def make(self, kind: registry.Kind, name: str) -> Any:
        return registry.plugin(kind, name, **self.options.get((kind, name), {}))

    def embedder(self, spec: str) -> Embedder:
        """Build the embedder of a ``--with`` value, which may join several."""
        from dcli.joined import parse_embedder

        return parse_embedder(spec, lambda name: self.make("embedder", name))


class Command(click.Command):
    """See `command`."""

    def __init__(
        self,
        *args: Any,
        example: str,
        reads: bool | Collection[str] = False,
        runs: bool = False,
        chooses: Mapping[str, registry.Kind] | None = None,
        implied: Callable[[Mapping[str, Any]], Iterable[tuple[registry.Kind, str]]] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.example, self.reads, self.runs, self.chooses, self.implied = example, reads, runs, chooses or {}, implied

    def _shared_flags(self) -> list[SettingFlag]:
        from dcli.context import Run
        from dcli.reading import Reading

        omitted = () if isinstance(self.reads, bool) else self.reads
        groups = [("reading", "Input", Reading)] * bool(self.reads) + [("run", "Running", Run)] * self.runs
        return [
            SettingFlag(setting, [setting.flag], f"{key}__{setting.name}", section, None)
            for key, section, cls in groups
            for setting in settings(cls)
            if setting.name not in omitted
        ]

    def _chosen(self, context: click.Context, args: Sequence[str]) -> list[tuple[registry.Kind, str]]:
        """Find the plugins that the arguments name, before their own flags are known."""
        given: dict[str, Any] = {}
        for parameter in (*self.params, *self._shared_flags()):
            default = parameter.get_default(context)
            given[str(parameter.name)] = default if isinstance(default, str) else None
            for arg, following in zip(args, [*args[1:], None], strict=False):
                flag, equals, value = arg.partition("=")
                if flag in parameter.opts:
                    given[str(parameter.name)] = value if equals else following
        chosen = [
            (kind, term.partition(":")[0])
            for name, kind in self.chooses.items()
            for term in re.split("[,+]", given[name] or "")
            if term
        ]
        chosen += self.implied(given) if self.implied else ()
        chosen += [("loader", name) for name in registry.working("loader")] if self.reads else ()
        if context.resilient_parsing:
            chosen = [(kind, name) for kind, name in chosen if name in registry.working(kind)]
        return list(dict.fromkeys(chosen))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_CHOSEN] = chosen = self._chosen(ctx, args)
        flags = self._shared_flags()
        declared = [(i, s) for i, (kind, name) in enumerate(chosen) for s in settings(registry.find(kind, name))]
        claims = Counter(setting.flag for _, setting in declared)
        claims.update(flag.lstrip("-") for parameter in (*self.params, *flags) for flag in parameter.opts)
        for i, setting in declared:
            kind, name = chosen[i]
            names = [setting.flag] * (claims[setting.flag] == 1) + [f"{name}-{setting.flag}"]
            envvar = re.sub(r"\W", "_", f"DCLI_{name}_{setting.name}").upper()
            flags.append(SettingFlag(setting, names, f"plugin{i}__{setting.name}", f"{kind.title()} {name}", envvar))
        ctx.meta[_FLAGS] = flags
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), *ctx.meta.get(_FLAGS, ())]

    def invoke(self, ctx: click.Context) -> Any:
        grouped: dict[str, dict[str, Any]] = {}
        for flag in ctx.meta[_FLAGS]:
            group, _, name = flag.name.partition("__")
            grouped.setdefault(group, {})[name] = ctx.params.pop(flag.name)
        plugins = Plugins({key: grouped.get(f"plugin{i}", {}) for i, key in enumerate(ctx.meta[_CHOSEN])})
        if self.chooses or self.implied:
            ctx.params["plugins"] = plugins
        if self.reads:
            loaders = [plugins.make(kind, name) for kind, name in ctx.meta[_CHOSEN] if kind == "loader"]
            ctx.params["reading"] = grouped["reading"] | {"loaders": loaders}
        if self.runs:
            ctx.params["run"] = grouped["run"]
            _limit_threads(grouped["run"]["jobs"])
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
            formatter.write_text("Name another plugin before --help to see its options. `dcli plugins` lists them.")

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write("".join(f"  {line}\n" for line in self.example.splitlines()))


def _limit_threads(jobs: int) -> None:
    """Size native thread pools before their libraries load, and have idle threads sleep rather than spin."""
    from dcli.context import available_cpus

    for variable in _POOLS:
        if jobs or variable not in os.environ:
            os.environ[variable] = str(jobs or available_cpus())
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def command(
    name: str,
    *,
    example: str,
    reads: bool | Collection[str] = False,
    runs: bool = False,
    chooses: Mapping[str, registry.Kind] | None = None,
    implied: Callable[[Mapping[str, Any]], Iterable[tuple[registry.Kind, str]]] | None = None,
) -> Callable[[Callable[..., None]], Command]:
    """Like ``click.command``, with dcli's shared flags. The function gets up to three more arguments.

    ``reading``, with ``reads``: the input flags, as keywords for `dcli.load`. A collection names flags to omit.
    ``run``, with ``runs``: ``--seed``, ``--jobs``, ``--device`` and ``--quiet``, as keywords for any step.
    ``plugins``, with ``chooses`` or ``implied``: a `Plugins`. ``chooses`` maps the parameters whose values
    name plugins to their kind, and ``implied`` adds plugins given the raw values. These plugins' options
    become flags.
    """
    return click.command(name, Command, example=example, reads=reads, runs=runs, chooses=chooses, implied=implied)
