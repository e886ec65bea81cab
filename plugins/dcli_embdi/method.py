"""Walks the graph, and trains skip-gram on the walks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dcli import Context, Floats, Ints, Items
from dcli.arrays import unit_length
from dcli_embdi import EmbDi
from dcli_embdi.graph import Graph, build
from dcli_text.records import Record, distinct, records
from dcli_text.skipgram import train_skipgram

_SAMPLE = 32
"""Values of a column, or rows of a table, that enter the graph."""
_STEPS, _FEWEST_VISITS, _MOST_VISITS = 12_000_000, 30, 300
"""The default length of all walks together, and its bounds for each node."""
_ROUND = 50_000
"""Walks held in memory at once."""


@dataclass(frozen=True)
class Learnt:
    """The vectors of the items that were fitted."""

    positions: dict[str, int]
    vectors: Floats

    def transform(self, items: Items) -> Floats:
        return self.vectors[[self.positions[content] for content in items.contents()]]


def _rounds(graph: Graph, count: int, length: int, seed: int) -> Iterator[Ints]:
    """Yield ``count`` walks, shared evenly among the values."""
    random = np.random.default_rng(seed)
    values = graph.first_value + random.permutation(graph.size - graph.first_value)
    for start in range(0, count, _ROUND):
        turns = np.arange(start, min(count, start + _ROUND))
        yield graph.walks(random.permutation(values[turns % len(values)]), length, random)


def _train(graph: Graph, options: EmbDi, context: Context) -> Floats:
    from gensim.models import Word2Vec

    visits = options.visits or min(_MOST_VISITS, max(_FEWEST_VISITS, _STEPS // graph.size))
    count = max(graph.size - graph.first_value, visits * graph.size // options.walk_length)
    # The walks are made twice, to count nodes and to train, which is cheaper than keeping them.
    counts = np.ones(graph.size, np.int64)
    for walks in _rounds(graph, count, options.walk_length, context.seed):
        counts += np.bincount(walks.ravel(), minlength=graph.size)
    model = Word2Vec(
        vector_size=options.width,
        window=options.window,
        negative=options.negatives,
        alpha=options.rate,
        sg=1,
        min_count=1,
        seed=context.seed,
        workers=1,
    )
    rounds = (walks.tolist() for walks in _rounds(graph, count, options.walk_length, context.seed))
    train_skipgram(model, dict(enumerate(counts.tolist())), rounds, math.ceil(count / _ROUND), context)
    vectors: Floats = model.wv.vectors[[model.wv.key_to_index[item] for item in range(graph.items)]]
    vectors[np.diff(graph.edges.indptr)[: graph.items] == 0] = 0
    return unit_length(vectors)


def fit(options: EmbDi, items: Items, context: Context) -> Learnt:
    items = distinct(items)
    nodes: dict[tuple[Record, ...], int] = {}
    found = {}
    for content, own in zip(items.contents(), records(items, _SAMPLE), strict=True):
        found[content] = nodes.setdefault(tuple(own), len(nodes))  # Items that show the same share a node.
    graph = build(list(nodes), options, header_words=items.unit != "rows")
    if graph.size == graph.first_value:
        return Learnt(found, np.zeros((graph.items, options.width), np.float32))
    return Learnt(found, _train(graph, options, context))
