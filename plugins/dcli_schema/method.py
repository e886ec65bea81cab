"""How columns are matched and named, and the flags that say so. ``schema`` and ``stack`` share them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

import click

from dcli import defaults
from dcli.cli import Plugins, k_option, links_option

if TYPE_CHECKING:
    from dcli import Clusterer, Embedder, Labeller
    from dcli.links import Link
    from dcli.registry import Kind

Pool = Literal["auto", "always", "never"]
F = TypeVar("F", bound=Callable[..., Any])
CHOOSES: dict[str, Kind] = {"embedder": "embedder", "algo": "clusterer", "labeller": "labeller"}


@dataclass(frozen=True)
class Method:
    """The recipe of ``match`` unless told otherwise. ``Method("profile", "optics")`` is PROCLAIM as published."""

    embedder: Embedder | str | None = None
    algo: Clusterer | str | None = None
    labeller: Labeller | str | None = None
    k: int | None = None
    links: Iterable[Link] | None = None
    pool: Pool = "auto"
    """Whether columns with equal headers are matched as one: ``auto`` does so in large inputs, and in PROCLAIM."""

    @classmethod
    def of(cls, plugins: Plugins, embedder: str, algo: str, labeller: str, **rest: Any) -> Method:
        """Build the method from the values of `method_flags`."""
        return cls(
            plugins.embedder(embedder), plugins.make("clusterer", algo), plugins.make("labeller", labeller), **rest
        )


def method_flags(function: F) -> F:
    """Add the flags of `Method` to a command."""

    def choice(flag: str, parameter: str, default: str, text: str) -> Any:
        return click.option(flag, parameter, default=default, show_default=True, metavar="NAME", help=text)

    pool_help = "Match columns with equal headers as one; auto does above 20,000 columns, and in PROCLAIM."
    flags = (
        choice("--with", "embedder", defaults.EMBEDDERS["columns"], "Embedder, or several as a+b or a:2+b."),
        choice("--algo", "algo", defaults.CLUSTERERS["columns"], "Clusterer; optics with profile is PROCLAIM."),
        choice("--labeller", "labeller", defaults.LABELLERS["columns"], "What names the attributes."),
        k_option,
        links_option,
        click.option("--pool", type=click.Choice(get_args(Pool)), default="auto", show_default=True, help=pool_help),
    )
    for flag in reversed(flags):
        function = flag(function)
    return function
