"""The checks for embedders, clusterers, evaluators and labellers. They go through the public steps."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

import dcli
from dcli import Assignments, Clusterer, Context, Embedder, Evaluator, Items, Labeller, RunOptions, Vectors
from dcli.arrays import unit_length
from dcli.items import Unit
from dcli.testing.samples import SMALL, USUAL, Pair, answer_or_clear_error, items, partition, require, shuffled

_RUN: RunOptions = {"seed": 7, "jobs": 1, "device": "cpu", "quiet": True}


def _units(plugin: object, default: Sequence[Unit] = ("rows", "columns", "tables")) -> Sequence[Unit]:
    return getattr(plugin, "units", None) or default


def embeds_alike_twice_in_any_order_and_in_chunks(embedder: Embedder) -> None:
    for unit in _units(embedder):
        given = items(unit)
        order = shuffled(len(given))
        first, second, moved = (dcli.embed(one, embedder, **_RUN).array for one in (given, given, given.take(order)))
        require(np.array_equal(first, second), f"two runs on {unit} with one seed differ")
        require(len(np.unique(first, axis=0)) > 1, f"all {unit} get the same vector")
        require(np.allclose(first[order], moved, atol=1e-3), f"the order of the {unit} changes their vectors")
        encoder = embedder.fit(given, Context(**_RUN))
        chunks = [encoder.transform(given.take(part)) for part in (range(1), range(1, len(given)))]
        require(np.allclose(first, np.vstack(chunks), atol=1e-3), f"vectors of {unit} depend on their chunk")


def embeds_few_equal_and_blank_items(embedder: Embedder) -> None:
    first, *others = _units(embedder)
    for unit, case in [*product([first], SMALL), *product(others, ["1 items", "blank items"])]:
        with answer_or_clear_error(f"{case}, as {unit}"):
            dcli.embed(items(unit, SMALL[case]), embedder, **_RUN)


def _embedded(given: Items) -> Vectors:
    """Count hashed pairs of letters, so that the checks rely on no other plugin's vectors."""
    array = np.zeros((len(given), 32), np.float32)
    for vector, text in zip(array, given.contents(), strict=True):
        for start in range(len(text) - 1):
            code = zlib.crc32(text[start : start + 2].lower().encode())
            vector[code % 32] += 1 if code & 32 else -1
    return Vectors(unit_length(array), given.ids, given.unit)


def _clustered(clusterer: Clusterer, given: Items, k: int | None = None) -> Assignments:
    """Cluster items. The step itself refuses anything but one label an item."""
    found = dcli.cluster(_embedded(given), clusterer, k=k, items=given, **_RUN)
    require(found.scores is None or ((found.scores >= 0) & (found.scores <= 1)).all(), "a score is outside 0 to 1")
    return found


def clusters_alike_twice_and_in_any_order(clusterer: Clusterer) -> None:
    given = items("rows")
    first, second = _clustered(clusterer, given), _clustered(clusterer, given)
    same_scores = np.array_equal(np.array(first.scores), np.array(second.scores))
    require(same_scores and np.array_equal(first.clusters, second.clusters), "two runs with one seed differ")
    order = shuffled(len(given))
    moved = _clustered(clusterer, items("rows", [USUAL[i] for i in order]))  # As in a shuffled file with no ids.
    moved_back = partition([given.ids[i] for i in order], moved.clusters)
    require(partition(given.ids, first.clusters) == moved_back, "the order of the items changes the partition")


def gives_no_more_than_k_clusters_if_it_needs_k(clusterer: Clusterer) -> None:
    if "k" in getattr(clusterer, "needs", ()):
        require(_clustered(clusterer, items("rows"), k=4).clusters.max() < 4, "it gave more than 4 for k=4")


def clusters_few_equal_and_blank_items(clusterer: Clusterer) -> None:
    cases: list[tuple[str, list[Pair], int | None]] = [(case, pairs, None) for case, pairs in SMALL.items()]
    for case, pairs, k in [*cases, *((f"5 items with k={k}", SMALL["5 items"], k) for k in (1, 5, 6))]:
        with answer_or_clear_error(case):
            _clustered(clusterer, items("rows", pairs), k)


def _scored(evaluator: Evaluator, pairs: Sequence[Pair], order: Sequence[int]) -> dict[str, float | None]:
    given, names = items("rows", pairs).take(order), [pairs[i][0] for i in order]
    clusters = np.array([len(name) for name in names], np.int64)
    assignments = Assignments(given.ids, clusters, facts={"label": [f"person {size}" for size in clusters]})
    truth = {id_: f"person {name[:1]}" for id_, name in zip(given.ids, names, strict=True)}
    scores = dcli.evaluate(assignments, truth, vectors=_embedded(given), evaluators=[evaluator], **_RUN)
    for key, value in scores.items():
        plain = value is None or (isinstance(value, int | float) and math.isfinite(value))
        require(plain, f"{key} is {value!r}, not a finite Python number or None")
    return scores


def scores_alike_twice_and_in_any_order(evaluator: Evaluator) -> None:
    orders = (range(len(USUAL)), range(len(USUAL)), shuffled(len(USUAL)))
    first, second, moved = (_scored(evaluator, USUAL, order) for order in orders)
    require(first == second, "two runs with one seed differ")
    for key, value in first.items():
        close = math.isclose(value or 0, moved[key] or 0, abs_tol=1e-5)
        require(close, f"the order of the items changes {key}")


def scores_few_equal_and_blank_items(evaluator: Evaluator) -> None:
    for case, pairs in SMALL.items():
        with answer_or_clear_error(case):
            _scored(evaluator, pairs, range(len(pairs)))


def _named(labeller: Labeller, given: Items, clusters: Sequence[int]) -> dict[str, str | None]:
    found = dcli.label(Assignments(given.ids, np.array(clusters, np.int64)), given, labeller, **_RUN)
    names = found.facts["label"]
    require(len(names) == len(given) and all(isinstance(name, str) for name in names), "not every item got a name")
    require(len(set(zip(clusters, found.clusters, strict=True))) == len(set(clusters)), "it split a cluster")
    return dict(zip(given.ids, names, strict=True))


def names_alike_twice_and_in_any_order(labeller: Labeller) -> None:
    for unit in _units(labeller, ("columns", "tables")):
        given = items(unit)
        orders = (range(len(given)), range(len(given)), shuffled(len(given)))
        first, second, moved = (_named(labeller, given.take(order), [i // 5 for i in order]) for order in orders)
        require(first == second, f"two runs on {unit} with one seed differ")
        require(first == moved, f"the order of the {unit} changes the names")


def names_few_equal_and_blank_items(labeller: Labeller) -> None:
    for unit in _units(labeller, ("columns", "tables")):
        for case, pairs in SMALL.items():
            with answer_or_clear_error(f"{case}, as {unit}"):
                _named(labeller, items(unit, pairs), [i // 2 for i in range(len(pairs))])


CHECKS: dict[str, Sequence[Callable[[Any], None]]] = {
    "embedder": (embeds_alike_twice_in_any_order_and_in_chunks, embeds_few_equal_and_blank_items),
    "clusterer": (
        clusters_alike_twice_and_in_any_order,
        gives_no_more_than_k_clusters_if_it_needs_k,
        clusters_few_equal_and_blank_items,
    ),
    "evaluator": (scores_alike_twice_and_in_any_order, scores_few_equal_and_blank_items),
    "labeller": (names_alike_twice_and_in_any_order, names_few_equal_and_blank_items),
}
