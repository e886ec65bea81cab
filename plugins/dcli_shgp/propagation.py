"""Att-LPA: labels spread over the graph as the network's attention directs. Nodes are numbered items first."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array
from torch import Tensor

from dcli import Ints
from dcli_shgp.graph import Graph

_ROUNDS = 20  # Labels can swap back and forth for ever.
_FAINT = 0.02  # A smaller share of a node's vote is not passed on, which keeps votes sparse.


def transition(graph: Graph, attention: dict[str, Tensor] | None = None) -> csr_array:
    """Return how much each node listens to every other in one layer. Without attention, relations count alike."""
    rows = []
    for kind, relations in graph.relations.items():
        shape = (len(graph.features[kind]), len(relations) + 1)
        weights = np.full(shape, 1 / shape[1], np.float32) if attention is None else attention[kind].cpu().numpy()
        row = {other: diags_array(weights[:, i]) @ r.matrix for i, (other, r) in enumerate(relations.items(), 1)}
        own = diags_array(weights[:, 0])
        row[kind] = row[kind] + own if kind in row else own
        rows.append([row.get(other) for other in graph.relations])
    return block_array(rows, format="csr")


def spread(labels: Ints, layers: Sequence[csr_array], items: int) -> Ints:
    """Push labels through the layers and take each node's heaviest, until the items' labels settle."""
    for _ in range(_ROUNDS):
        votes = one_hot(labels)
        for layer in layers:
            votes.data[votes.data < np.minimum(_FAINT, _row_maxima(votes))] = 0
            votes.eliminate_zeros()
            votes = layer @ votes
        before, labels = labels, heaviest(votes)
        if np.array_equal(before[:items], labels[:items]):
            break
    return labels


def one_hot(labels: Ints) -> csr_array:
    return csr_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))


def heaviest(votes: csr_array) -> Ints:
    """Return the column of each row's largest entry, and the first of equals. No row may be empty."""
    winners = np.where(votes.data == _row_maxima(votes), votes.indices, votes.shape[1])
    return np.minimum.reduceat(winners, votes.indptr[:-1]).astype(np.int64)


def _row_maxima(votes: csr_array) -> np.typing.NDArray[np.float32]:
    """Return for each entry the largest of its row."""
    return np.repeat(np.maximum.reduceat(votes.data, votes.indptr[:-1]), np.diff(votes.indptr))
