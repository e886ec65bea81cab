"""Nearest neighbours by dot product: exact for small inputs, and through an inverted file for large ones.

Both are blocks of matrix products. These suit a search for all vectors at once, and give the same
result whatever the number of threads. A GPU, if there is one, takes large inputs and searches them exactly.
"""

from __future__ import annotations

import numpy as np
from threadpoolctl import threadpool_limits

from dcli import Context, Floats, Ints
from dcli.arrays import unit_length
from dcli_device import choose_device, on_cpu
from dcli_graph.kernels import Array, in_chunks, inner_kernel

EXACT_UP_TO = 20_000
_BLOCK = 2048


def centred(vectors: Floats, weights: Ints | None = None) -> Floats:
    """Return unit vectors about the mean, so that what all items share does not count as likeness.

    The mean of a handful of items says little about what is shared, and is shrunk towards zero.
    """
    count = len(vectors)
    weights = np.ones(count, np.int64) if weights is None else weights
    mean = np.einsum("i,ij->j", weights / weights.sum(), vectors) * count / (count + 10)
    result = np.empty(vectors.shape, np.float32)
    for start in range(0, count, _BLOCK):
        result[start : start + _BLOCK] = unit_length(vectors[start : start + _BLOCK] - mean)
    return result


@inner_kernel
def keep_best(indices: Array, scores: Array, index: int, score: float) -> None:
    """Put a candidate that beats the last into a list that is sorted best first."""
    place = len(scores) - 1
    while place > 0 and scores[place - 1] < score:
        indices[place], scores[place] = indices[place - 1], scores[place - 1]
        place -= 1
    indices[place], scores[place] = index, score


@inner_kernel
def _offer(block: Array, queries: Array, members: Array, skip_self: bool, indices: Array, scores: Array) -> None:
    for row in range(len(queries)):
        query = queries[row]
        worst = scores[query, -1]
        for column in range(len(members)):
            if block[row, column] > worst and not (skip_self and members[column] == query):
                keep_best(indices[query], scores[query], members[column], block[row, column])
                worst = scores[query, -1]


def _lists(count: int, k: int) -> tuple[Array, Floats]:
    return np.full((count, k), -1, np.int32), np.full((count, k), -np.inf, np.float32)


def _exact(queries: Floats, targets: Floats, k: int, context: Context) -> tuple[Array, Floats]:
    found = _lists(len(queries), k)

    def search(start: int, stop: int) -> None:
        for first in range(0, len(targets), _BLOCK):
            block = queries[start:stop] @ targets[first : first + _BLOCK].T
            _offer(block, np.arange(start, stop), first + np.arange(block.shape[1]), queries is targets, *found)

    list(in_chunks(search, len(queries), 512, context, "Finding neighbours"))
    return found


def _centres(vectors: Floats, count: int, context: Context) -> Floats:
    """Place the centres of the inverted file's cells by a few rounds of spherical k-means on a sample."""
    chosen = np.random.default_rng(context.seed).permutation(len(vectors))[: count * 48]
    sample = vectors[chosen]
    centres = sample[:count].copy()
    for _ in range(6):
        cells = _exact(sample, centres, 1, context)[0][:, 0]
        order = np.argsort(cells, kind="stable")
        used, starts = np.unique(cells[order], return_index=True)
        centres[used] = unit_length(np.add.reduceat(sample[order], starts))
    return centres


def _grouped(cells: Array, count: int) -> list[Ints]:
    return np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells, minlength=count))[:-1])


def _approximate(vectors: Floats, k: int, context: Context) -> tuple[Array, Floats]:
    centres = _centres(vectors, int(2 * len(vectors) ** 0.5), context)
    probes = int(np.clip(10_000_000 // len(vectors), 32, 96))  # Fewer vectors can afford to look further.
    probed = _exact(vectors, centres, probes, context)[0]
    members = _grouped(probed[:, 0], len(centres))
    found = _lists(len(vectors), k)

    def search(start: int, stop: int) -> None:
        for cell, visitors in zip(members, _grouped(probed[start:stop].ravel(), len(centres)), strict=True):
            for first in range(0, len(cell), _BLOCK):
                inside = cell[first : first + _BLOCK]
                targets = vectors[inside].T
                for at in range(0, len(visitors), _BLOCK):
                    queries = start + visitors[at : at + _BLOCK] // probes
                    _offer(vectors[queries] @ targets, queries, inside, True, *found)

    list(in_chunks(search, len(vectors), max(12_500, len(vectors) // 16 + 1), context, "Finding neighbours"))
    return found


def exact_on_device(vectors: Floats, k: int, context: Context) -> tuple[Array, Floats]:
    """Search with torch on ``context.device``, which must have room for the vectors and a gigabyte more."""
    import torch

    indices, scores = _lists(len(vectors), k)
    targets, size = torch.tensor(vectors, device=choose_device(context.device)), max(1, 2**28 // len(vectors))
    for start in context.progress(range(0, len(vectors), size), "Finding neighbours"):
        block = targets[start : start + size] @ targets.T
        block.diagonal(start).fill_(-np.inf)
        scores[start : start + size], indices[start : start + size] = (part.cpu().numpy() for part in block.topk(k))
    return indices, scores


def nearest(vectors: Floats, k: int, context: Context) -> tuple[Array, Floats]:
    """Return each vector's ``k`` best others by dot product, best first, and those products.

    There are fewer columns if there are fewer others. The rare place that an approximate search
    cannot fill holds -1.
    """
    k = min(k, len(vectors) - 1)
    if k < 1:
        return _lists(len(vectors), 0)
    if len(vectors) > EXACT_UP_TO and not on_cpu(context):
        return exact_on_device(vectors, k, context)
    with threadpool_limits(1, "blas"):  # Our own threads each take a block.
        return (
            _exact(vectors, vectors, k, context) if len(vectors) <= EXACT_UP_TO else _approximate(vectors, k, context)
        )


def unique_pairs(indices: Array) -> tuple[Array, Array]:
    """Turn lists of neighbours into pairs with ``left < right``, each once, in sorted order."""
    places = np.flatnonzero(indices >= 0)
    return each_once(places // max(indices.shape[1], 1), indices.ravel()[places].astype(np.int64))


def each_once(rows: Array, others: Array) -> tuple[Array, Array]:
    """Return pairs of 64-bit places with ``left < right``, each once, in sorted order."""
    keys = np.minimum(rows, others) << 32 | np.maximum(rows, others)
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)
