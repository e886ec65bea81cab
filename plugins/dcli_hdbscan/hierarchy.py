"""Gives HDBSCAN a nearest-neighbour graph in place of all distances."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import HDBSCAN

from dcli import Clustering, Context, Dataset
from dcli_graph.adjacency import DENSITY_NEIGHBOURS, as_graph, nearest_by_distance

if TYPE_CHECKING:
    from dcli_hdbscan import Hdbscan


def fit(data: Dataset, context: Context, options: Hdbscan) -> Clustering:
    samples = options.min_samples or options.min_size
    if len(data) < max(samples, options.min_size):
        return Clustering(np.arange(len(data)))
    indices, distances = nearest_by_distance(data.vectors, max(DENSITY_NEIGHBOURS, samples), context)
    # Mutual reachability is worked out here, as scikit-learn counts a sparse row's neighbours without the item itself.
    cores = distances[:, samples - 2] if samples > 1 else np.zeros(len(data), np.float32)
    graph = as_graph(indices, np.maximum(distances, np.maximum(cores[:, None], cores[indices]))).astype(np.float64)

    # The tree must span all items, so parts that no neighbour joins meet beyond the longest edge.
    _, firsts = np.unique(connected_components(graph)[1], return_index=True)
    ends = firsts[:-1].astype(np.int32), firsts[1:].astype(np.int32)
    bridges = csr_array((np.full(len(firsts) - 1, 2 * graph.max()), ends), shape=graph.shape)
    model = HDBSCAN(options.min_size, 1, metric="precomputed", cluster_selection_method=options.selection, copy=False)
    model.fit(csr_matrix(graph + bridges + bridges.T))
    return Clustering(model.labels_, details={"outliers": int(data.weights[model.labels_ < 0].sum())})
