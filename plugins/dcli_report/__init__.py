"""``dcli report``: one self-contained page on which to check and correct a partition."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

import dcli
from dcli import UsageError, hookimpl
from dcli.cli import Plugins, command, links_option, output_option

if TYPE_CHECKING:
    from dcli import Assignments, Inputs, Items, ReadOptions, RunOptions, Vectors
    from dcli.links import Link
    from dcli.sources import Input

__all__ = ["report"]


def report(
    assignments: Assignments,
    items: Inputs | Items,
    *,
    vectors: Vectors | None = None,
    truth: Mapping[str, str] | Input | None = None,
    links: Iterable[Link] | None = None,
    title: str = "Clusters",
    **run: Unpack[RunOptions],
) -> str:
    """Return an HTML page that shows ``assignments`` and asks about their doubtful pairs.

    Pairs are scored by the cosine of ``vectors`` if there are any, and else rows by their fields, and columns
    and tables by their default embedder. ``links`` are earlier answers: they are kept, and not asked for again.
    """
    from dcli_report.content import content
    from dcli_report.document import document

    return document(content(assignments, dcli.load(items), vectors, truth, list(links or ()), run) | {"title": title})


@command(
    "report",
    example="dcli dedupe customers.csv | dcli report -o report.html\n"
    "dcli match tables/ | dcli report --items tables/ -o report.html",
    reads=True,
    runs=True,
    chooses={"embedder": "embedder"},
)
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--items", "item_paths", multiple=True, type=click.Path(), help="The input behind assignments.")
@click.option("--vectors", type=click.Path(dir_okay=False), help="Vectors to compare and draw the items by.")
@click.option("--with", "embedder", metavar="NAME", help="Embedder that makes such vectors.")
@click.option("--truth", type=click.Path(dir_okay=False), help="Table of id,label; the errors are listed.")
@links_option
@output_option
def report_command(
    file: str,
    item_paths: tuple[str, ...],
    vectors: str | None,
    embedder: str | None,
    truth: str | None,
    links: list[Link] | None,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Write an HTML page for checking a result: the output of dedupe, or assignments with --items."""
    from dcli.output import check_output, open_output, to_terminal
    from dcli_report.inputs import read_result

    check_output(output, [*item_paths, vectors, truth])
    if to_terminal(output):
        raise UsageError("the page is not written to a terminal", hint="add -o report.html")
    if vectors and embedder:
        raise UsageError("--vectors and --with both give the vectors", hint="keep one of them")
    given = dcli.read_vectors(vectors) if vectors else None
    reading["unit"] = reading["unit"] or (given.unit if given else None)
    assignments, items = read_result(file, item_paths, reading, dcli.Context(**run))
    if embedder:
        given = dcli.embed(items, plugins.embedder(embedder), **run)
    names = [Path(name).name for name in item_paths or [file] if name != "-"]
    title = ", ".join(names) or f"Clustered {items.unit}"
    page = report(assignments, items, vectors=given, truth=truth, links=links, title=title, **run)
    with open_output(output) as stream:
        stream.write(page.encode())


@hookimpl
def dcli_command() -> click.Command:
    return report_command
