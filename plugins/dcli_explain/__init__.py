"""Says why two rows are together or apart: ``dcli explain``, and the function behind it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Unpack

import click

import dcli
from dcli import InputError, UsageError, hookimpl
from dcli.cli import Plugins, command, output_option
from dcli.errors import suggest
from dcli_dedupe import assign, recipe_options
from dcli_dedupe.recipe import ALGO, load_rows

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dcli import Clusterer, Embedder, Inputs, Items, ReadOptions, Rows, RunOptions
    from dcli.links import Link


@dataclass(frozen=True)
class FieldVerdict:
    name: str
    left: str
    right: str
    contribution: float
    """Log-odds for the match, or against it if negative."""


@dataclass(frozen=True)
class Verdict:
    left: str
    right: str
    together: bool
    score: float
    cut: float | None
    fields: list[FieldVerdict]
    notes: list[str]


def _position(rows: Rows, id_: str) -> int:
    ids = rows.ids
    if id_ not in ids:
        raise InputError(f"there is no row with the id {id_!r}", hint=suggest(id_, ids[:9999], "ids"))
    return ids.index(id_)


def explain(
    inputs: Inputs | Items,
    left: str,
    right: str,
    embedder: Embedder | str | None = None,
    algo: Clusterer | str = ALGO,
    *,
    k: int | None = None,
    links: Iterable[Link] | None = None,
    **run: Unpack[RunOptions],
) -> Verdict:
    """Cluster the rows as `dcli_dedupe.dedupe` does, and explain one pair with the scoring that decided it."""
    rows, links = load_rows(inputs, {}), list(links or ())
    a, b = _position(rows, left), _position(rows, right)
    result = assign(rows, embedder, algo, k=k, links=links, **run)
    if result.explain is None:
        raise UsageError("nothing was weighed field by field", hint=f"use --algo {ALGO}, on rows that are not blank")
    why, together = result.explain(a, b), bool(result.clusters[a] == result.clusters[b])
    notes = list(why.notes)
    if any({left, right} == {one, other} for one, other, _ in links):
        notes.append("a link decides this pair")
    elif result.cut is not None and together != (why.score >= result.cut):
        sizes = [int((result.clusters == result.clusters[row]).sum()) for row in (a, b)]
        if together:
            notes.append(f"the pair falls short alone, but other rows of their cluster of {sizes[0]} connect them")
        elif sizes == [1, 1] and not notes:
            notes.append("the pair matches, but the search for candidates did not find it")
        else:
            notes.append(f"the pair matches alone, but their clusters, of {sizes[0]} and {sizes[1]} rows, do not")
    cells = {name: (column[a], column[b]) for name, column in rows.fields.items()}
    fields = [
        FieldVerdict(name, *cells.get(name, ("", "")), round(why.contributions.get(name, 0), 2) + 0.0)
        for name in cells | why.contributions
    ]
    return Verdict(left, right, together, round(why.score, 4), result.cut, fields, notes)


@command(
    "explain",
    example="dcli explain customers.csv c0 c17",
    reads=("unit", "sample", "descriptions"),
    runs=True,
    chooses={"embedder": "embedder", "algo": "clusterer"},
)
@click.argument("inputs", nargs=-1, required=True, type=click.Path(allow_dash=True), metavar="INPUT...")
@click.argument("ids", nargs=2, metavar="ID ID")
@recipe_options
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object, not a table.")
@output_option
def explain_command(
    inputs: tuple[str, ...],
    ids: tuple[str, str],
    embedder: str | None,
    algo: str,
    k: int | None,
    links: list[Link] | None,
    as_json: bool,
    output: str | None,
    reading: ReadOptions,
    run: RunOptions,
    plugins: Plugins,
) -> None:
    """Show why two rows are together or apart. Give it the flags that dedupe had."""
    from dcli.output import open_output, to_terminal
    from dcli_explain.display import render

    with_, clusterer = plugins.embedder(embedder) if embedder else None, plugins.make("clusterer", algo)
    verdict = explain(dcli.load(inputs, **reading), *ids, with_, clusterer, k=k, links=links, **run)
    text = json.dumps(asdict(verdict)) + "\n" if as_json else render(verdict, to_terminal(output))
    with open_output(output) as stream:
        stream.write(text.encode(errors="backslashreplace"))


@hookimpl
def dcli_command() -> click.Command:
    return explain_command
