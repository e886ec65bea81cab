"""Writes completions/ and man/ from the command line itself: ``python -m dcli.cli.generate [FOLDER]``."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from dcli import registry
from dcli.cli.app import app
from dcli.cli.command import Command
from dcli.cli.completion import SCRIPTS
from dcli.cli.plugin_flags import plugin_flags

_DISTRIBUTION = "dcli-toolkit"
_SCRIPT_NAMES = {"bash": "dcli.bash", "zsh": "_dcli", "fish": "dcli.fish"}
_PLUGIN_OPTIONS = (
    "A plugin's options are taken when it is in use. Each may also be written without the plugin's name, "
    "unless another flag on the line has that spelling."
)
_ENVIRONMENT = {
    "DCLI_<PLUGIN>_<OPTION>": "Sets a plugin's option, as in DCLI_LINKAGE_THRESHOLD=0.4. A flag overrides it.",
    "DCLI_CACHE_DIR": "Where prepared models are kept.",
    "DCLI_TRACEBACK": "If set, a failure shows its traceback.",
    "NO_COLOR": "If set, nothing is coloured.",
}
_EXIT_STATUS = {
    "0": "Success, or the reader of the output closed the pipe.",
    "1": "Bad input, or a failure.",
    "2": "Wrong usage.",
}


def _escaped(text: str) -> str:
    """Return one line of roff that shows the text as it is."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", r"\(ga")
    text = "".join(char if char.isascii() else rf"\[u{ord(char):04X}]" for char in text)
    return rf"\&{text}" if text.startswith(".") else text


def _terms(terms: Iterable[tuple[str, str]]) -> Iterator[str]:
    for term, text in terms:
        yield from (".TP", rf"\fB{_escaped(term)}\fR", _escaped(" ".join(text.split())))


def _flags(flags: Iterable[click.Parameter], context: click.Context) -> Iterator[str]:
    options = (flag for flag in flags if isinstance(flag, click.Option))
    return _terms(record for option in options if (record := option.get_help_record(context)))


def _head(name: str, summary: str, synopsis: str) -> Iterator[str]:
    yield f'.TH {name.upper()} 1 "" {_DISTRIBUTION} "dcli manual"'
    yield from (".nh", ".ad l", ".SH NAME", rf"{name} \- {_escaped(summary)}", ".SH SYNOPSIS", _escaped(synopsis))


def _examples(lines: Iterable[str]) -> Iterator[str]:
    yield from (".SH EXAMPLES", ".nf", *(_escaped(line.strip()) for line in lines), ".fi")


def _shipped(kind: registry.Kind) -> list[str]:
    """Name the plugins that the pages ship with, whatever else is installed."""
    found = registry.entries(kind).items()
    return [name for name, entries in found if any(registry.provider(one) == _DISTRIBUTION for one in entries)]


def _plugin_sections(command: Command, context: click.Context) -> Iterator[str]:
    kinds: list[registry.Kind] = [*dict.fromkeys(command.chooses.values())]
    if command.reads:
        kinds.append("loader")
    for kind in kinds:
        yield from (f".SH {kind.upper()}S", _escaped(_PLUGIN_OPTIONS))
        for name in _shipped(kind):
            yield from (f".SS {name}", _escaped(registry.summary(registry.find(kind, name))))
            flags = plugin_flags([(kind, name)])[kind, name]
            for flag in flags:
                flag.opts, flag.secondary_opts, flag.show_envvar = flag.opts[-1:], flag.secondary_opts[-1:], True
            yield from _flags(flags, context)


def _command_page(name: str, command: Command) -> Iterator[str]:
    context = click.Context(command, click.Context(app, **app.context_settings), name)
    summary, _, more = inspect.cleandoc(command.help or "").partition("\n")
    yield from _head(f"dcli-{name}", summary, " ".join(["dcli", name, *command.collect_usage_pieces(context)]))
    if more:
        yield from (".SH DESCRIPTION", _escaped(" ".join(more.split())))
    yield from (".SH OPTIONS", *_flags(command.get_params(context), context))
    for section, flags in groupby(command.shared_flags(), lambda flag: flag.section):
        yield from (f".SS {section}", *_flags(flags, context))
    yield from _examples(command.example.splitlines())
    yield from _plugin_sections(command, context)
    yield from (".SH SEE ALSO", ".BR dcli (1)")


def _main_page(commands: dict[str, Command]) -> Iterator[str]:
    yield from _head("dcli", registry.summary(app), "dcli COMMAND [OPTIONS] [INPUT...]")
    yield ".SH DESCRIPTION"
    yield "Data goes to standard output, and all else to standard error. The same input and seed give the same bytes."
    yield from (".SH COMMANDS", *_terms((f"dcli-{name}(1)", registry.summary(one)) for name, one in commands.items()))
    yield from _examples(str(app.help).partition("Examples:")[2].strip().splitlines())
    yield from (".SH ENVIRONMENT", *_terms(_ENVIRONMENT.items()))
    yield from (".SH EXIT STATUS", *_terms(_EXIT_STATUS.items()))


def files() -> dict[str, str]:
    """Return the text of each generated file, by its path."""
    commands: dict[str, Any] = {name: registry.find("command", name) for name in _shipped("command")}
    commands |= app.commands
    pages = {f"dcli-{name}": _command_page(name, one) for name, one in commands.items()}
    pages["dcli"] = _main_page(commands)
    manual = {f"man/{name}.1": "".join(f"{line}\n" for line in page) for name, page in pages.items()}
    return manual | {f"completions/{_SCRIPT_NAMES[shell]}": script for shell, script in SCRIPTS.items()}


def write(root: Path) -> None:
    """Write the files under ``root``, and remove the pages of commands that are gone."""
    fresh = files()
    for page in root.glob("man/dcli-*.1"):
        page.unlink()
    for path, text in fresh.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write(Path(*sys.argv[1:2]))
