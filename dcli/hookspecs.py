"""The hooks. A plugin is a module, named by an entry point, that implements the hook of its kind.

Help and completion call these hooks too, so a plugin's module must import nothing heavy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from dcli.protocols import Clusterer, Embedder, Evaluator, Labeller, Loader, Writer

hookspec = pluggy.HookspecMarker("dcli")
hookimpl = pluggy.HookimplMarker("dcli")


@hookspec(firstresult=True)
def dcli_loader() -> type[Loader]:
    """Return the dataclass that reads a file format (entry-point group ``dcli.loaders``)."""
    raise NotImplementedError


@hookspec(firstresult=True)
def dcli_writer() -> type[Writer]:
    """Return the dataclass that writes tables in a file format (``dcli.writers``)."""
    raise NotImplementedError


@hookspec(firstresult=True)
def dcli_embedder() -> type[Embedder]:
    """Return the dataclass behind ``dcli embed --with NAME`` (``dcli.embedders``)."""
    raise NotImplementedError


@hookspec(firstresult=True)
def dcli_clusterer() -> type[Clusterer]:
    """Return the dataclass behind ``dcli cluster --algo NAME`` (``dcli.clusterers``)."""
    raise NotImplementedError


@hookspec(firstresult=True)
def dcli_evaluator() -> type[Evaluator]:
    """Return the dataclass behind ``dcli eval --with NAME`` (``dcli.evaluators``)."""
    raise NotImplementedError


@hookspec(firstresult=True)
def dcli_labeller() -> type[Labeller]:
    """Return the dataclass behind ``--labeller NAME`` (``dcli.labellers``)."""
    raise NotImplementedError


@hookspec(firstresult=True)
def dcli_command() -> click.Command:
    """Return the command behind ``dcli NAME`` (``dcli.commands``)."""
    raise NotImplementedError
