"""Walks the graph, and trains skip-gram on the walks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dcli import Context, Floats, Ints, Items
from dcli.arrays import unit_length
from dcli_embdi import EmbDi
from dcli_embdi.graph import Graph, build
from dcli_models.messages import hushed
from dcli_text.records import Record, records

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
        workers=1,  # More would not be repeatable.
    )
    rounds, total = _rounds(graph, count, options.walk_length, context.seed), math.ceil(count / _ROUND)
    rates = np.linspace(options.rate, model.min_alpha, total + 1).tolist()
    with hushed():
        model.build_vocab_from_freq(dict(enumerate(counts.tolist())))
        for walks, (first, last) in zip(context.progress(rounds, "Training", total), pairwise(rates), strict=True):
            model.train(walks.tolist(), total_examples=len(walks), epochs=1, start_alpha=first, end_alpha=last)
    vectors: Floats = model.wv.vectors[[model.wv.key_to_index[item] for item in range(graph.items)]]
    vectors[np.diff(graph.edges.indptr)[: graph.items] == 0] = 0
    return unit_length(vectors)


def fit(options: EmbDi, items: Items, context: Context) -> Learnt:
    # One of each distinct item, in an order set by content, so that training ignores the input's order.
    positions = {content: position for position, content in enumerate(items.contents())}
    items = items.take([positions[content] for content in sorted(positions)])
    nodes: dict[tuple[Record, ...], int] = {}
    found = {}
    for content, own in zip(items.contents(), records(items, _SAMPLE), strict=True):
        found[content] = nodes.setdefault(tuple(own), len(nodes))  # Items that show the same share a node.
    graph = build(list(nodes), options, header_words=items.unit != "rows")
    if graph.size == graph.first_value:
        return Learnt(found, np.zeros((graph.items, options.width), np.float32))
    return Learnt(found, _train(graph, options, context))
