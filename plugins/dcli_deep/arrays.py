"""Array routines for the clusterers, whether or not they use torch."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from dcli import Context, Dataset, Floats, Ints, plugin
from dcli.arrays import renumber


def starting_partition(data: Dataset, context: Context) -> Ints:
    """Return the partition that gave the estimate of K, or else average linkage cut at the user's K."""
    if context.start is not None:
        return context.start
    return renumber(plugin("clusterer", "linkage").cluster(data, context).labels)


def rescaled(vectors: Floats) -> Floats:
    """Return a scaled copy, whose squared distances neither overflow nor vanish."""
    scaled: Floats = vectors / (np.abs(vectors).max() or np.float32(1))
    return scaled


def means(vectors: Floats, labels: Ints, weights: Ints) -> Floats:
    """Return the weighted mean of each cluster. Labels run from 0 without gaps."""
    shares = (weights / np.bincount(labels, weights)[labels]).astype(np.float32)
    centres: Floats = csr_array((shares, (labels, np.arange(len(labels))))) @ vectors
    return centres
