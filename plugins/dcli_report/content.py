"""Everything that the page shows, as plain data. Items are named by their positions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

import dcli
from dcli import Assignments, Columns, Context, InputError, Ints, Items, Rows, RunOptions, Tables, Vectors
from dcli.arrays import positions, renumber
from dcli.evaluation import aligned, true_labels
from dcli.ids import spelt_as
from dcli.links import Link, locate
from dcli.sources import Input
from dcli_clustered import members_by_cluster
from dcli_report import figures
from dcli_report.questions import Question, questions
from dcli_report.scoring import Scoring, score_fields, score_vectors

LONGEST_CELL = 1000
SHOWN_VALUES = 8


def content(
    assignments: Assignments,
    items: Items,
    vectors: Vectors | None,
    truth: Mapping[str, str] | Input | None,
    links: Sequence[Link],
    run: RunOptions,
) -> dict[str, Any]:
    """Gather the page's data. The partition is shown as it was given, whatever the scoring would make of it."""
    context, ids = Context(**run), assignments.ids
    if not ids:
        raise InputError(f"there are no {items.unit} to report on")
    if items.ids != ids:
        items = items.take(
            positions(spelt_as(set(items.ids), ids, assignments.facts.get("source")), items.ids, "items")
        )
        ids = items.ids
    sources = items.facts().get("source")
    known = None if truth is None else true_labels(truth, ids, sources)[0]
    answered = locate(links, ids, sources)
    clusters = renumber(assignments.clusters)
    groups = list(members_by_cluster(clusters).values())
    if vectors is None and items.unit != "rows":
        vectors = dcli.embed(items, **run)
    array = None if vectors is None else aligned(vectors, ids, sources)
    scoring = score_fields(items, links, **run) if array is None else score_vectors(array, clusters, context)
    asked = questions(clusters, scoring, sources or items.facts().get("table"), answered)
    names = assignments.facts.get("label")
    evaluators = ["sizes", *(("ari", "pairs") if known else ())]
    return {
        "unit": items.unit,
        "ids": ids,
        **_cells(items),
        "clusters": clusters.tolist(),
        "numbers": [str(assignments.clusters[group[0]]) for group in groups],
        "names": names and [names[group[0]] for group in groups],
        "summary": dcli.evaluate(Assignments(ids, clusters), known, evaluators=evaluators, **run),
        "sizes": figures.size_histogram(np.bincount(clusters)),
        "scores": figures.score_histogram(scoring, clusters),
        "map": None if array is None else figures.item_map(array, groups, context.seed),
        "heat": None if array is None else figures.heat_map(array, groups, context.seed),
        "questions": [_shown(question, scoring) for question in asked],
        "links": [[*p, True] for p in answered.same.tolist()] + [[*p, False] for p in answered.different.tolist()],
        "truth": known and [known.get(id_) for id_ in ids],
        "errors": known and _errors(clusters, [known.get(id_) for id_ in ids]),
    }


def _cells(items: Items) -> dict[str, Any]:
    """Return the page's columns: where items are from, the fields to compare, and samples, which always differ."""
    origins: dict[str, Sequence[str]] = {}
    samples: dict[str, Sequence[str]] = {}
    if isinstance(items, Rows):
        origins, fields = {"source": items.sources} if items.sources else {}, items.fields
    elif isinstance(items, Columns):
        fields = {"name": [c.name for c in items.columns]}
        if any(c.description for c in items.columns):
            fields["description"] = [c.description or "" for c in items.columns]
        samples["values"] = [_some(c.values) for c in items.columns]
    else:
        assert isinstance(items, Tables)
        fields = {"columns": [" · ".join(" ".join(c.name.split()) for c in table.columns) for table in items.tables]}
        samples["first row"] = [_some([v for c in table.columns for v in c.values[:1]]) for table in items.tables]
    parts = {"origins": origins, "fields": fields, "samples": samples}
    return {key: [(name, list(map(_cut, cells))) for name, cells in part.items()] for key, part in parts.items()}


def _some(values: list[str]) -> str:
    return " · ".join(islice(filter(None, dict.fromkeys(values)), SHOWN_VALUES))


def _cut(cell: str) -> str:
    return cell if len(cell) <= LONGEST_CELL else cell[:LONGEST_CELL] + "…"


def _shown(question: Question, scoring: Scoring) -> dict[str, Any]:
    why = scoring.explain(question.left, question.right)
    return {
        "members": [question.left, question.right],
        "together": question.together,
        "pairs": question.pairs,
        "score": round(float(why.score), 3),
        "contributions": [(name, round(float(value), 1)) for name, value in why.contributions.items()],
        "notes": list(why.notes),
    }


def _errors(clusters: Ints, labels: Sequence[str | None]) -> list[dict[str, Any]]:
    """List the clusters that mix true labels and the labels that are split, those with most wrong pairs first."""
    numbers = clusters.tolist()
    errors = []
    sides: dict[str, tuple[Sequence[Any], Sequence[Any]]] = {"mixed": (numbers, labels), "split": (labels, numbers)}
    for kind, (outer, inner) in sides.items():
        groups: dict[Any, list[int]] = {}
        for position, label in enumerate(labels):
            if label is not None:
                groups.setdefault(outer[position], []).append(position)
        for group in groups.values():
            parts = Counter(inner[i] for i in group)
            if wrong := (len(group) ** 2 - sum(count**2 for count in parts.values())) // 2:
                members = sorted(group, key=lambda i: (parts[inner[i]], inner[i]))  # The strays come first.
                errors.append({"kind": kind, "pairs": wrong, "members": members})
    return sorted(errors, key=lambda error: -error["pairs"])
