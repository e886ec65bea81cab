"""Runs the grid of embedders and clusterers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import dcli
from dcli import DcliError, UsageError, registry

if TYPE_CHECKING:
    from dcli import Clusterer, Embedder, Inputs, Items, RunOptions, Vectors
    from dcli.sources import Input

T = TypeVar("T")


@dataclass(frozen=True)
class Cell:
    """One embedder with one clusterer: means over the seeds, each with its standard deviation.

    What could not be measured is None. A cell that failed says why in ``error``.
    """

    embedder: str
    algo: str
    k: float | None = None
    k_std: float | None = None
    ari: float | None = None
    ari_std: float | None = None
    acc: float | None = None
    acc_std: float | None = None
    silhouette: float | None = None
    silhouette_std: float | None = None
    seconds: float | None = None
    seconds_std: float | None = None
    embed_seconds: float | None = None
    error: str | None = None


def compare(
    items: Inputs | Items,
    embedders: Sequence[Embedder | str] | Mapping[str, Embedder | str],
    algos: Sequence[Clusterer | str] | Mapping[str, Clusterer | str],
    *,
    truth: Mapping[str, str] | Input | None = None,
    seeds: int = 1,
    k: int | None = None,
    **run: Unpack[RunOptions],
) -> list[Cell]:
    """Embed once with each embedder, and cluster ``seeds`` times with each clusterer. A failed cell stops no other.

    Give a mapping to name the plugins yourself, as when comparing two settings of one.
    """
    from dcli.evaluation import true_labels

    if seeds < 1:
        raise UsageError(f"--seeds must be at least 1, not {seeds}")
    context = dcli.Context(**run)
    items = dcli.load(items)
    known = None if truth is None else true_labels(truth, items.ids, items.facts().get("source"))[0]
    cells = []
    for name, embedder in _named(embedders):
        blank = [(Cell(name, algo), clusterer) for algo, clusterer in _named(algos)]
        started = perf_counter()
        try:
            vectors = dcli.embed(items, embedder, **run)
        except Exception as error:
            cells += [replace(cell, error=_reason(error)) for cell, _ in blank]
            continue
        embed_seconds = perf_counter() - started
        for cell, clusterer in blank:
            runs: list[RunOptions] = [{**run, "seed": context.seed + number} for number in range(seeds)]
            try:
                measured = _summary([_measure(items, vectors, clusterer, known, k, one, context.seed) for one in runs])
            except Exception as error:
                measured = {"error": _reason(error)}
            cells.append(replace(cell, embed_seconds=embed_seconds, **measured))
            context.note(f"{name} with {cell.algo}: {'failed' if 'error' in measured else 'done'}")
    return cells


def _named(choices: Sequence[T | str] | Mapping[str, T | str]) -> list[tuple[str, T | str]]:
    if isinstance(choices, Mapping):
        return list(choices.items())
    return [(choice if isinstance(choice, str) else registry.name_of(choice), choice) for choice in choices]


def _reason(error: Exception) -> str:
    return " ".join((str(error) if isinstance(error, DcliError) else f"{type(error).__name__}: {error}").split())


def _measure(
    items: Items,
    vectors: Vectors,
    clusterer: Clusterer | str,
    truth: Mapping[str, str] | None,
    k: int | None,
    run: RunOptions,
    scoring_seed: int,
) -> dict[str, float | None]:
    started = perf_counter()
    assignments = dcli.cluster(vectors, clusterer, k=k, items=items, **run)
    seconds = perf_counter() - started
    evaluators = ["sizes", "silhouette", *(("ari", "acc") if truth else ())]
    # The silhouette samples the same items in every run, so the spread is the clusterer's alone.
    scores = dcli.evaluate(assignments, truth, vectors=vectors, evaluators=evaluators, seed=scoring_seed)
    return {"k": scores["clusters"], "seconds": seconds} | {
        key: scores.get(key) for key in ("ari", "acc", "silhouette")
    }


def _summary(runs: list[dict[str, float | None]]) -> dict[str, Any]:
    from statistics import mean, stdev

    summary = {}
    for key in runs[0]:
        values = [value for run in runs if (value := run[key]) is not None]
        summary[key] = mean(values) if values else None
        summary[f"{key}_std"] = stdev(values) if len(values) > 1 else None
    return summary
