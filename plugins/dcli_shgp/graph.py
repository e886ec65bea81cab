"""The heterogeneous graph: items, their nearest neighbours, and the words and values that they share."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array
from torch import Tensor

from dcli import Column, Columns, Items, Rows, Tables
from dcli_deep.graph import Relation
from dcli_deep.problem import Problem
from dcli_graph.adjacency import neighbour_graph
from dcli_text import fold, header_text, sample_values, words
from dcli_values import is_blank

_COMMON = 0.1  # A token in a larger share of the items says nothing about any.
_VALUES = 32  # Taken from each column.


class Graph:
    """``relations[kind][other]`` brings nodes of one type the features of their neighbours of another."""

    def __init__(self, problem: Problem, neighbours: int) -> None:
        nearest = neighbour_graph(problem.vectors, neighbours, problem.context)
        self.features = {"item": problem.inputs}
        self.relations = {"item": {"item": Relation(nearest, problem.device)}}
        items = problem.data.items
        for kind, tokens in ({} if items is None else tokens_of(items.take(problem.first.tolist()))).items():
            holds = _incidence(tokens)
            if holds.nnz:
                self.relations["item"][kind] = Relation(holds, problem.device)
                self.relations[kind] = {"item": Relation(holds.T.tocsr(), problem.device)}
                self.features[kind] = self.relations[kind]["item"](problem.inputs)

    def gather(self, features: dict[str, Tensor]) -> dict[str, list[Tensor]]:
        """Return for each type of node its own features, then its neighbours' mean in each relation."""
        return {
            kind: [features[kind], *(relation(features[other]) for other, relation in relations.items())]
            for kind, relations in self.relations.items()
        }


def tokens_of(items: Items) -> dict[str, list[set[str]]]:
    """Return each item's words and values. A row's words are those of its cells; others' are of their headers."""
    if isinstance(items, Rows):
        if items.evidence == "schema":
            return {}
        rows = [[(i, fold(cell)) for i, cell in enumerate(cells) if not is_blank(cell)] for cells in items.cells()]
        return {
            "word": [{word for _, text in row for word in text.split()} for row in rows],
            "value": [{f"{field} {text}" for field, text in row if text} for row in rows],
        }
    assert isinstance(items, Columns | Tables)
    groups = [[column] for column in items.columns] if isinstance(items, Columns) else [t.columns for t in items.tables]
    tokens = {}
    if items.evidence != "values":
        tokens["word"] = [{word for column in group for word in words(header_text(column.name))} for group in groups]
    if items.evidence != "schema":
        tokens["value"] = [set(_values(group)) for group in groups]
    return tokens


def _values(columns: list[Column]) -> Iterable[str]:
    return filter(None, (fold(value) for column in columns for value in sample_values(column.values, _VALUES)))


def _incidence(tokens: list[set[str]]) -> csr_array:
    """Return which item holds which token, without the tokens that are unique or common."""
    numbers: dict[str, int] = {}
    held = np.fromiter((numbers.setdefault(token, len(numbers)) for item in tokens for token in sorted(item)), np.int64)
    holders = np.repeat(np.arange(len(tokens)), [len(item) for item in tokens])
    counts = np.bincount(held)
    matrix = csr_array((np.ones(len(held), bool), (holders, held)), shape=(len(tokens), len(numbers)))
    return matrix[:, np.flatnonzero((counts > 1) & (counts <= max(2, _COMMON * len(tokens))))]
