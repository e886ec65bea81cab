"""EDESC's bases, affinities and loss."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from dcli import Clustering, Floats, Ints, UsageError
from dcli_deep.blocks import divergence, summed
from dcli_deep.problem import Problem
from dcli_deep.selftraining import Model, log_target, prepare, self_train
from dcli_deep.stopping import report

if TYPE_CHECKING:
    from dcli_edesc import Edesc

_SMOOTHING = 5
_CLUSTERING_WEIGHT = 0.1
_BASIS_WEIGHT = 0.001


class Subspaces(Model):
    """``clusters[k]`` is the basis of cluster k, a vector a row."""

    def kernel(self, latent: Tensor, clusters: Tensor) -> Tensor:
        count, rank, _ = clusters.shape
        along = latent @ clusters.transpose(0, 1).flatten(0, 1).T
        energy = along * along
        return (energy.view(-1, rank, count).sum(dim=1) if rank > 1 else energy) + _SMOOTHING * rank

    def loss(self) -> Tensor:
        inputs, shares = self.problem.inputs, self.problem.shares
        with self.problem.fast():
            latent = self.network.encode(inputs).latent
            reconstruction = self.network.loss(latent, inputs, shares)
        frequencies = self.frequencies(latent)

        def of_block(block: slice, latent: Tensor, bases: Tensor) -> Tensor:
            log_kernel = self.kernel(latent, bases).log()
            return divergence(log_target(log_kernel, frequencies), log_kernel.log_softmax(dim=1), shares[block])

        clustering = summed(of_block, [latent], [self.clusters], self.width) / len(self.clusters)
        return reconstruction + _CLUSTERING_WEIGHT * clustering + _BASIS_WEIGHT * self._basis_penalty()

    def _basis_penalty(self) -> Tensor:
        """Ask for unit vectors and unrelated subspaces. ‖DᵀD‖ = ‖DDᵀ‖, and only the first grows with K²."""
        vectors = self.clusters.flatten(0, 1)
        lengths: Tensor = torch.linalg.vector_norm((vectors * vectors).sum(dim=1) - 1)
        overlap = (vectors.T @ vectors).square().sum() - (self.clusters @ self.clusters.mT).square().sum()
        return lengths + overlap.clamp(min=1e-8).sqrt()


def initial_bases(latent: Floats, labels: Ints, weights: Ints, rank: int) -> Floats:
    """Return each cluster's top singular vectors. Rows of zeros complete a basis that has too few points."""
    order = np.argsort(labels, kind="stable")
    clusters = np.split((latent * np.sqrt(weights)[:, None])[order], np.cumsum(np.bincount(labels))[:-1])
    padding = np.zeros((rank - 1, latent.shape[1]))
    bases = [np.linalg.svd(np.vstack([points, padding]), full_matrices=False)[2][:rank] for points in clusters]
    return np.array(bases, np.float32)


def fit(problem: Problem, options: Edesc) -> Clustering:
    rank = options.rank or min(max(options.latent // problem.k, 1), 4)
    if rank > options.latent:
        raise UsageError(f"--rank {rank} is more than --latent {options.latent}", hint="lower one or raise the other")
    network, latent, start = prepare(problem, options, min(problem.k * rank, options.latent))
    model = Subspaces(problem, network, initial_bases(latent, start, problem.data.weights, rank))
    return report("edesc", problem, self_train(model, start, options), options.pretrain_epochs)
