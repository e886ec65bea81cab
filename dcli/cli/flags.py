"""Flags that several commands share, and the flags that declared options turn into."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from dcli.options import Setting

inputs_argument = click.argument("inputs", nargs=-1, type=click.Path(allow_dash=True), metavar="INPUT...")
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), help="Write here, atomically, not to stdout."
)
k_option = click.option("-k", type=int, metavar="N", help="Number of clusters.  [default: found from the data]")
links_option = click.option(
    "--links",
    type=click.Path(dir_okay=False),
    callback=lambda _context, _parameter, path: _read_links(path),
    help="Table of left,right,same: decisions that always hold.",
)


def _read_links(path: str | None) -> list[tuple[str, str, bool]] | None:
    if path is None or click.get_current_context().resilient_parsing:
        return None
    from dcli.links import read_links

    return read_links(path)


class SettingFlag(click.Option):
    """The flag of one declared option. ``section`` is its heading in the help."""

    def __init__(self, setting: Setting, names: Sequence[str], key: str, section: str, envvar: str | None) -> None:
        self.setting, self.section = setting, section
        switch = setting.type is bool
        flags = [f"--{name}/--no-{name}" if switch and setting.default is not False else f"--{name}" for name in names]
        types: dict[Any, Any] = {list: str, Path: click.Path(path_type=Path)}
        listed = setting.type is list
        super().__init__(
            [*flags, key],
            type=click.Choice(setting.choices) if setting.choices else types.get(setting.type, setting.type),
            default=",".join(setting.default) if listed and setting.default is not None else setting.default,
            show_default=setting.default not in (None, (), "") and setting.default is not False,
            is_flag=switch or None,
            metavar=setting.option.metavar or ("A,B" if listed else None),
            help=setting.option.help,
            envvar=envvar,
            callback=self._checked,
        )

    def _checked(self, context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
        if self.setting.type is list and value is not None:
            import csv

            value = tuple(next(csv.reader([value], skipinitialspace=True), ()))  # A name with a comma is quoted.
        if problem := self.setting.problem(value):
            from_environment = context.get_parameter_source(self.name) is ParameterSource.ENVIRONMENT
            raise click.BadParameter(f"{self.envvar} {problem}" if from_environment else problem)
        return value
