"""Runs k-means on weighted items."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from dcli import Clustering, Context, Dataset
from dcli_deep.arrays import means, rescaled, starting_partition

if TYPE_CHECKING:
    from dcli_kmeans import KMeans

_SLOW_SEEDING = 10**7  # Items times clusters. kmeans++ reads every item once for each centre.
_ITEMS_A_THREAD = 1000  # With fewer, threads mostly wait for each other, and for long on a busy CPU.


def fit(data: Dataset, context: Context, options: KMeans) -> Clustering:
    assert context.k is not None
    vectors, seeding = rescaled(data.vectors), options.seeding
    if seeding == "auto":
        seeding = "linkage" if len(data) * context.k > _SLOW_SEEDING else "kmeans++"
    if seeding == "linkage":
        centres = means(vectors, starting_partition(data, context), data.weights)
        model = cluster.KMeans(len(centres), init=centres, n_init=1, copy_x=False)
    else:
        vectors = vectors.astype(np.float64)  # Or the seeding converts them again for every centre.
        model = cluster.KMeans(context.k, n_init=options.restarts, random_state=context.seed, copy_x=False)
    threads = min(context.jobs, 1 + len(data) // _ITEMS_A_THREAD)
    with threadpool_limits(threads), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(vectors, sample_weight=data.weights)
    return Clustering(model.labels_, details={"iterations": model.n_iter_, "seeding": seeding})
