"""SDCN's graph network and loss, and the rule that chooses between it and the plain autoencoder."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import torch
from scipy.sparse import eye_array
from torch import Tensor, nn
from torch.nn.functional import linear

from dcli import Clustering, Floats
from dcli_deep.arrays import means
from dcli_deep.autoencoder import Autoencoder, cluster_latents
from dcli_deep.blocks import divergence, squared_distances, summed
from dcli_deep.graph import Relation
from dcli_deep.problem import Problem
from dcli_deep.selftraining import Model, log_target, prepare, self_train
from dcli_deep.stopping import report
from dcli_graph.adjacency import neighbour_graph

if TYPE_CHECKING:
    from dcli_sdcn import Sdcn

_CLUSTERING_WEIGHT = 0.1
_GRAPH_WEIGHT = 0.01


class Structural(Model):
    def __init__(self, problem: Problem, network: Autoencoder, centres: Floats, neighbours: int) -> None:
        super().__init__(problem, network, centres)
        edges = neighbour_graph(problem.vectors, neighbours, problem.context) + eye_array(len(problem.vectors))
        self.smooth = Relation(edges.tocsr(), problem.device)
        self.smoothed_inputs = self.smooth(problem.inputs)
        self.first, self.second, self.third = (
            nn.Parameter(nn.init.xavier_uniform_(torch.empty_like(like)))
            for like in (network.widen.weight, network.narrow.weight, self.clusters)
        )

    def kernel(self, latent: Tensor, clusters: Tensor) -> Tensor:
        return (1 + squared_distances(latent, clusters).clamp(min=0)).reciprocal()

    def loss(self) -> Tensor:
        inputs, shares = self.problem.inputs, self.problem.shares
        with self.problem.fast():
            hidden, latent = self.network.encode(inputs)
            reconstruction = self.network.loss(latent, inputs, shares)
            # The graph is applied on the narrow side of each product, as (ÂZ)W = Â(ZW).
            wide = linear(self.smoothed_inputs, self.first).relu_()
            narrow = self.smooth(linear(wide + hidden, self.second / 2)).relu()
        mixed = self.smooth((narrow + latent) / 2)
        frequencies = self.frequencies(latent)

        def of_block(block: slice, latent: Tensor, mixed: Tensor, centres: Tensor, third: Tensor) -> Tensor:
            log_kernel = -squared_distances(latent, centres).clamp(min=0).log1p()
            # Both divergences have the same target, so their weighted sum is one divergence from a blend of logs.
            both = _CLUSTERING_WEIGHT + _GRAPH_WEIGHT
            blend = log_kernel.log_softmax(dim=1).lerp(linear(mixed, third).log_softmax(dim=1), _GRAPH_WEIGHT / both)
            return both * divergence(log_target(log_kernel, frequencies), blend, shares[block])

        return reconstruction + summed(of_block, [latent, mixed], [self.clusters, self.third], self.width)


def fit(problem: Problem, options: Sdcn) -> Clustering:
    network, latent, start = prepare(problem, options, options.latent)
    model = Structural(problem, network, means(latent, start, problem.data.weights), options.neighbours)
    outcome = self_train(model, start, options)
    result = report("sdcn", problem, outcome, options.pretrain_epochs)
    if options.or_ae is None:
        return result
    rival = cluster_latents(problem, options, latent, options.or_ae)
    score = problem.judge(rival)
    chosen = "sdcn" if outcome.silhouette > score else "ae"
    problem.context.note(f"sdcn: silhouette {outcome.silhouette:.3f} against ae's {score:.3f}; chose {chosen}")
    if chosen == "ae":
        result = Clustering(rival, details=result.details | {"silhouette": score})
    return replace(result, details=result.details | {"chosen": chosen})
