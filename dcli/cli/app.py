"""The ``dcli`` program: finds the command, and turns every failure into a message and an exit code."""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import Any, NoReturn

import click

from dcli import registry
from dcli.cli.steps import COMMANDS
from dcli.errors import DcliError, PluginError, UsageError, suggest


class App(click.Group):
    """The core's commands and the command plugins, of which only the one that runs is imported."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # The reader has all that it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*registry.working("command", report=True), *self.commands]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        if cmd_name in registry.entries("command"):
            found: click.Command = registry.find("command", cmd_name)
            return found
        raise UsageError(f"there is no command {cmd_name!r}", suggest(cmd_name, self.list_commands(ctx), "commands"))


@click.group("dcli", cls=App, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dcli-toolkit")
def app() -> None:
    """Cluster the rows, columns and tables of tabular data, without labels.

    \b
    Examples:
      dcli dedupe customers.csv -o clustered.csv
      dcli embed rows.csv --with sbert | dcli cluster --algo edesc
    """


def _as_failure(error: Exception, program: str) -> DcliError:
    if isinstance(error, DcliError):
        return error
    if isinstance(error, click.ClickException):
        return UsageError(error.format_message(), hint=f"see `{program} --help`")
    if isinstance(error, OSError) and error.strerror:
        return DcliError(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    if isinstance(error, MemoryError):
        return DcliError("out of memory", hint="try part of the input, or a machine with more memory")
    where = f" in {plugin}" if (plugin := registry.culprit(error)) else ""
    return PluginError(f"unexpected {registry.describe(error)}{where}", hint="set DCLI_TRACEBACK=1 to see where")


def main() -> NoReturn:
    """Run the command line."""
    if request := os.environ.pop("_DCLI_COMPLETE", None):
        from dcli.cli.completion import answer

        sys.exit(answer(app, request))
    program = " ".join(["dcli", *(arg for arg in sys.argv[1:2] if not arg.startswith("-"))])
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # Unwind, so drafts are removed.
    gc.set_threshold(200_000, 50, 100)  # Imports and loaders make millions of objects, and next to no cycles.
    try:
        code = app.main(sys.argv[1:] or ["--help"], "dcli", standalone_mode=False) or 0
    except click.Abort:
        code = 130
    except Exception as error:
        if os.environ.get("DCLI_TRACEBACK"):
            raise
        failure = _as_failure(error, program)
        click.echo(f"{program}: {failure}" + (f"\nhint: {failure.hint}" if failure.hint else ""), err=True)
        code = failure.exit_code
    gc.freeze()  # Spares a last collection over everything that the libraries imported.
    sys.exit(code)
