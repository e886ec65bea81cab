"""Nearest neighbours in the forms that the graph networks and the density methods read."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from dcli import Context, Floats, Ints
from dcli.arrays import unit_length
from dcli_graph.neighbours import nearest

DENSITY_NEIGHBOURS = 32
"""The fewest neighbours that a density method sees of each item."""


def as_graph(indices: Ints, values: Floats) -> csr_array:
    """Join each item to its listed neighbours, both ways. Values must be positive; an index of -1 is no neighbour."""
    rows, places = np.nonzero(indices >= 0)
    ends = rows.astype(np.int32), indices[rows, places].astype(np.int32)
    graph = csr_array((values[rows, places], ends), shape=(len(indices), len(indices)))
    return graph.maximum(graph.T).tocsr()


def neighbour_graph(vectors: Floats, count: int, context: Context) -> csr_array:
    """Return the union of each vector's edges to its ``count`` nearest by cosine."""
    indices, _ = nearest(unit_length(vectors), count, context)
    return as_graph(indices, np.ones(indices.shape, np.float32))


def nearest_by_distance(vectors: Floats, count: int, context: Context) -> tuple[Ints, Floats]:
    """Return each vector's nearest others by Euclidean distance, nearest first, and those distances, all above 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    if np.all((abs(lengths - 1) < 1e-4) | (lengths == 0)):  # The fast search by cosine finds the same ones.
        indices, cosines = nearest(vectors, count, context)
        distances = np.sqrt(2 - 2 * cosines.clip(-1, 1))
    else:
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=min(count, len(vectors) - 1), n_jobs=context.jobs)
        distances, indices = search.fit(vectors.astype(np.float64)).kneighbors()
    limits = np.finfo(np.float32)
    return indices, distances.clip(limits.tiny, limits.max).astype(np.float32)
