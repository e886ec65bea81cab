"""A clusterer for dcli: ``dcli cluster --algo leader``."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import dcli
from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Clustering, Context, Dataset


@dataclass(frozen=True)
class Leader:
    """One pass: each item follows the most similar leader, or else becomes one; ignores -k."""

    similarity: Annotated[float, Option("Least cosine to a leader.", above=0, at_most=1)] = 0.5

    def cluster(self, data: Dataset, context: Context) -> Clustering:
        import numpy as np  # Here, not above: help and completion import this module.

        vectors = data.vectors / np.linalg.norm(data.vectors, axis=1, keepdims=True).clip(1e-12)
        leaders, count = np.empty_like(vectors), 0
        labels, scores = np.empty(len(data), np.int64), np.ones(len(data))
        commonest_first = np.argsort(-data.weights, kind="stable")
        for item in context.progress(commonest_first, "Following leaders"):
            cosines = leaders[:count] @ vectors[item]
            if count and cosines.max() >= self.similarity:
                labels[item], scores[item] = cosines.argmax(), min(cosines.max(), 1)
            else:
                leaders[count], labels[item] = vectors[item], count
                count += 1
        return dcli.Clustering(labels, scores, cut=self.similarity)


@hookimpl
def dcli_clusterer() -> type[Leader]:
    return Leader
