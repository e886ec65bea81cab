"""Evens out the directions of learnt vectors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Floats


@dataclass(frozen=True)
class Whitening:
    """Training on a small input puts nearly all variance in a few directions, which tell kinds apart but not things."""

    centre: Floats
    matrix: Floats

    @classmethod
    def fit(cls, vectors: Floats) -> Whitening:
        centre = vectors.sum(axis=0) / (len(vectors) + 1)  # Short of the mean, so that a lone vector survives.
        spread = (vectors - centre).astype(np.float64)
        variances, directions = np.linalg.eigh(spread.T @ spread)
        matrix = directions / np.sqrt(variances + 1e-6 * variances.max() + 1e-30) @ directions.T
        return cls(centre, matrix.astype(np.float32))

    def __call__(self, vectors: Floats) -> Floats:
        return (vectors - self.centre) @ self.matrix
