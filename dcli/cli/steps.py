"""The core's own commands, each a thin shell over the Python function of the same name."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import click

import dcli
from dcli import defaults, registry
from dcli.cli.command import command
from dcli.cli.flags import inputs_argument, k_option, links_option, output_option
from dcli.cli.plugin_flags import Plugins
from dcli.errors import PluginError

if TYPE_CHECKING:
    from dcli import ReadOptions, RunOptions
    from dcli.links import Link

_file_argument = click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True))
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, whose workers read the files."
)


@command("load", example="dcli load tables/ --unit columns", reads=True)
@inputs_argument
@output_option
def load(inputs: tuple[str, ...], output: str | None, reading: ReadOptions) -> None:
    """Read files as items, and write them as JSON lines."""
    dcli.write_items(dcli.load(inputs, **reading), output)


def _default(kind: registry.Kind, by_unit: dict[str, str]) -> Callable[[Any], list[tuple[registry.Kind, str]]]:
    """Offer the options of the unit's default plugin where none is named."""

    def implied(given: Any) -> list[tuple[registry.Kind, str]]:
        name = by_unit.get(given["reading__unit"] or "rows")
        return [(kind, name)] if name and not given[kind] else []

    return implied


@command(
    "embed",
    example="dcli embed rows.csv --with sbert -o rows.npy",
    reads=True,
    runs=True,
    chooses={"embedder": "embedder"},
    implied=_default("embedder", defaults.EMBEDDERS),
)
@inputs_argument
@click.option("--with", "embedder", metavar="NAME", help="Embedder, or several as a+b or a:2+b.  [default: by unit]")
@click.option("--format", type=click.Choice(["npy", "jsonl"]), default="npy", show_default=True, help="Stream format.")
@click.option("--cache", type=click.Path(file_okay=False), metavar="DIR", help="Keep vectors here, and reuse them.")
@scheduler_option
@output_option
def embed(
    inputs: tuple[str, ...],
    embedder: str | None,
    format: Literal["npy", "jsonl"],
    cache: str | None,
    scheduler: str | None,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Turn rows, columns or tables into vectors."""
    with dcli.loaded(inputs, scheduler, **reading) as items:
        chosen = plugins.embedder(embedder or defaults.EMBEDDERS[items.unit])
        dcli.embed_to(output, items, chosen, format, cache=cache, **run)


@command(
    "cluster",
    example="dcli embed rows.csv | dcli cluster --algo edesc",
    reads=True,
    runs=True,
    chooses={"clusterer": "clusterer"},
    implied=_default("clusterer", defaults.CLUSTERERS),
)
@_file_argument
@click.option("--algo", "clusterer", metavar="NAME", help="Clusterer.  [default: by unit; linkage for rows]")
@k_option
@click.option("--items", "content", type=click.Path(), help="The items behind the vectors; the input flags apply.")
@links_option
@output_option
def cluster(
    file: str,
    clusterer: str | None,
    k: int | None,
    content: str | None,
    links: list[Link] | None,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Cluster vectors or items, and write assignments."""
    from dcli.streams.vectors import read_stream

    vectors, items = read_stream(file)
    if content:
        reading["unit"] = reading["unit"] or (vectors.unit if vectors else None)
        items = dcli.load(content, **reading)
    data = items if vectors is None else vectors
    assert data is not None
    algo = plugins.make("clusterer", clusterer or defaults.CLUSTERERS[data.unit or reading["unit"] or "rows"])
    dcli.write_assignments(dcli.cluster(data, algo, k=k, items=items, links=links, **run), output)


@command(
    "eval",
    example="dcli cluster rows.npy | dcli eval --truth truth.csv",
    runs=True,
    chooses={"names": "evaluator"},
)
@_file_argument
@click.option("--truth", type=click.Path(dir_okay=False), help="Table of id,label to score against.")
@click.option("--vectors", type=click.Path(dir_okay=False), help="The vectors that were clustered.")
@click.option("--with", "names", metavar="A,B", help="Evaluators.  [default: all that have what they need]")
@click.option("--id", "id_column", metavar="COL", help="Id column, where FILE is the output of dedupe.")
@click.option("--source", metavar="COL", help="Source column, where FILE is the output of dedupe.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object, not a table.")
@output_option
def evaluate(
    file: str,
    truth: str | None,
    vectors: str | None,
    names: str | None,
    id_column: str | None,
    source: str | None,
    as_json: bool,
    output: str | None,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Score assignments. Each outlier counts as a cluster of its own."""
    from dcli.output import open_output

    scores = dcli.evaluate(
        dcli.read_assignments(file, id=id_column, source=source),
        truth,
        vectors=dcli.read_vectors(vectors) if vectors else None,
        evaluators=[plugins.make("evaluator", name) for name in names.split(",")] if names else None,
        **run,
    )
    rows = [
        (k, "undefined" if v is None else f"{v:.4f}" if isinstance(v, float) else str(v)) for k, v in scores.items()
    ]
    with open_output(output) as stream:
        stream.write(((json.dumps(scores) if as_json else _aligned(rows)) + "\n").encode())


@command("plugins", example="dcli plugins --json")
@click.option("--json", "as_json", is_flag=True, help="Write a JSON list, not a table.")
def plugins(as_json: bool) -> None:
    """List the installed plugins, and say which are broken."""
    found = []
    for kind in registry.KINDS:
        for name in registry.entries(kind):
            try:
                summary, error = registry.summary(registry.find(kind, name)), None
            except PluginError as failure:
                summary, error = f"BROKEN: {failure}", str(failure)
            if kind == "command" and name in COMMANDS:
                summary = error = f"BROKEN: the command name {name!r} belongs to dcli itself"
            found.append({"kind": kind, "name": name, "summary": summary, "error": error})
    click.echo(json.dumps(found) if as_json else _aligned([(p["kind"], p["name"], p["summary"]) for p in found]))


def _aligned(rows: list[Any]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


COMMANDS: dict[str, click.Command] = {str(one.name): one for one in (load, embed, cluster, evaluate, plugins)}
