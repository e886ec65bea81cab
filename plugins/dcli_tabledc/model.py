"""TableDC's kernel and loss."""

from __future__ import annotations

from typing import TYPE_CHECKING

from torch import Tensor

from dcli import Clustering
from dcli_deep.arrays import means
from dcli_deep.blocks import divergence, squared_distances, summed
from dcli_deep.problem import Problem
from dcli_deep.selftraining import Model, log_target, prepare, self_train
from dcli_deep.stopping import report

if TYPE_CHECKING:
    from dcli_tabledc import TableDC

_STEEPNESS = 40  # Mahalanobis distance under 0.01·I is ten times Euclidean, and is divided by 0.5².
_CLUSTERING_WEIGHT = 0.9
_NEAREST = 1e-6  # A squared distance below which the square root's slope is cut off.


class CauchyCentres(Model):
    def kernel(self, latent: Tensor, clusters: Tensor) -> Tensor:
        return (1 + _STEEPNESS * squared_distances(latent, clusters).clamp(min=_NEAREST).sqrt()).reciprocal()

    def loss(self) -> Tensor:
        inputs, shares = self.problem.inputs, self.problem.shares
        with self.problem.fast():
            latent = self.network.encode(inputs).latent
            reconstruction = self.network.loss(latent, inputs, shares)
        frequencies = self.frequencies(latent, normalised=False)

        def of_block(block: slice, latent: Tensor, centres: Tensor) -> Tensor:
            kernel = self.kernel(latent, centres)
            return divergence(log_target(kernel.detach().log(), frequencies), kernel.log_softmax(dim=1), shares[block])

        return reconstruction + _CLUSTERING_WEIGHT * summed(of_block, [latent], [self.clusters], self.width)


def fit(problem: Problem, options: TableDC) -> Clustering:
    network, latent, start = prepare(problem, options, options.latent)
    model = CauchyCentres(problem, network, means(latent, start, problem.data.weights))
    return report("tabledc", problem, self_train(model, start, options), options.pretrain_epochs)
