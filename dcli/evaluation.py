"""The last step: from assignments to scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np

from dcli import registry
from dcli.arrays import codes, positions, renumber
from dcli.clustering import as_vectors
from dcli.context import Context, RunOptions
from dcli.data import Assignments, Floats, Trial, Vectors
from dcli.errors import DcliError, InputError, UsageError
from dcli.ids import spelt_as
from dcli.protocols import Evaluator
from dcli.sources import Input, read_table

_SUPPLIED_BY = {"truth": "add --truth FILE", "vectors": "add --vectors FILE", "labels": "`dcli match` writes them"}


def read_truth(location: Input) -> dict[str, str]:
    """Read a table of ``id`` and ``label``. A blank label is no label, and two labels for one id are refused."""
    table = read_table(location)
    truth: dict[str, str] = {}
    for id_, label in zip(table.columns[table.require("id")], table.columns[table.require("label")], strict=True):
        if label and truth.setdefault(id_, label) != label:
            raise InputError(
                f"{table.name} labels {id_!r} both {truth[id_]!r} and {label!r}", hint="give each id one label"
            )
    return truth


def true_labels(
    truth: Mapping[str, str] | Input, ids: Sequence[str], sources: Sequence[str | None] | None = None
) -> tuple[dict[str, str], int]:
    """Return the labels of those ids that have one, and how many of the truth's ids are not among them."""
    known = truth if isinstance(truth, Mapping) else read_truth(truth)
    spellings = zip(ids, spelt_as(known, ids, sources), strict=True)
    labels = {id_: str(known[spelt]) for id_, spelt in spellings if spelt in known}
    if not labels:
        seen = f"the truth has ids like {next(iter(known))!r}, the input like {ids[0]!r}; " if known and ids else ""
        raise InputError("the truth labels none of the input's ids", hint=f"{seen}check --id and --unit")
    return labels, len(known) - len(labels)


def aligned(vectors: Vectors, ids: list[str], sources: Sequence[str | None] | None = None) -> Floats:
    """Return the vectors of these ids. Those of a bare array, which are only numbered, are taken in order."""
    array = as_vectors(vectors).array
    numbers = list(map(str, range(len(ids))))
    if vectors.ids == ids or (vectors.unit is None and vectors.ids == numbers and set(ids).isdisjoint(numbers)):
        return array
    return array[positions(spelt_as(set(vectors.ids), ids, sources), vectors.ids, "vectors")]


def evaluate(
    assignments: Assignments,
    truth: Mapping[str, str] | Input | None = None,
    *,
    vectors: Vectors | None = None,
    evaluators: Sequence[Evaluator | str] | None = None,
    **run: Unpack[RunOptions],
) -> dict[str, float | None]:
    """Score assignments, by default with every evaluator that has what it needs.

    Scores against ``truth`` count the items that it labels: ``coverage`` is their share, and
    ``unassigned`` counts the ids in the truth that have no assignment.
    """
    context = Context(**run)
    ids, labels, sources = assignments.ids, assignments.facts.get("label"), assignments.facts.get("source")
    array = None if vectors is None else aligned(vectors, ids, sources)
    whole = labelled = Trial(renumber(assignments.clusters), vectors=array, labels=labels)
    coverage: dict[str, float | None] = {}
    if truth is not None:
        known, unassigned = true_labels(truth, ids, sources)
        scored = [i for i, id_ in enumerate(ids) if id_ in known]
        names = [known[ids[i]] for i in scored]
        labelled = Trial(
            renumber(whole.clusters[np.array(scored)]),
            codes(names),
            sorted(set(names)),
            None if array is None else array[scored],
            labels and [labels[i] for i in scored],
        )
        coverage = {
            "true_clusters": len(labelled.truth_names),
            "scored": len(scored),
            "coverage": len(scored) / len(ids),
            "unassigned": unassigned,
        }

    results: dict[str, Mapping[str, float | None]] = {}
    for choice in evaluators or registry.working("evaluator", report=True):
        evaluator = registry.configured("evaluator", choice)
        name, needs = registry.name_of(evaluator), getattr(evaluator, "needs", ())
        lacking = [need for need in needs if getattr(labelled, need) is None]
        if lacking and evaluators:
            raise UsageError(f"the evaluator {name!r} needs {lacking[0]}", hint=_SUPPLIED_BY[lacking[0]])
        if lacking:
            continue
        try:
            results[name] = dict(evaluator.evaluate(labelled if "truth" in needs else whole, context))
        except Exception as error:
            if evaluators or isinstance(error, DcliError):
                raise
            registry.warn(f"the evaluator {name!r} failed: {registry.describe(error)}; it is left out")
    return _together(results) | coverage


def _together(results: Mapping[str, Mapping[str, float | None]]) -> dict[str, float | None]:
    """Join the evaluators' scores. One that several give is ``<evaluator>.<score>``, save for its namesake's."""
    givers = Counter(key for scores in results.values() for key in scores)
    return {
        key if givers[key] == 1 or key == name else f"{name}.{key}": value
        for name, scores in results.items()
        for key, value in scores.items()
    }
