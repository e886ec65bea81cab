"""The autoencoder that AE, SDCN, EDESC and TableDC start from."""

from __future__ import annotations

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from dcli import Floats, Ints
from dcli_deep.optimiser import Adam
from dcli_deep.options import Pretraining, Shallow
from dcli_deep.problem import Problem

RATE = 0.001
_BATCH = 256


class Encoded(NamedTuple):
    hidden: Tensor
    latent: Tensor


class Autoencoder(nn.Module):
    """input → hidden (ReLU) → latent → hidden (ReLU) → input."""

    def __init__(self, width: int, hidden: int, latent: int) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(width, hidden), nn.Linear(hidden, latent)
        self.unfold, self.rebuild = nn.Linear(latent, hidden), nn.Linear(hidden, width)

    def encode(self, inputs: Tensor) -> Encoded:
        hidden = self.widen(inputs).relu_()
        return Encoded(hidden, self.narrow(hidden).float())

    def loss(self, latent: Tensor, inputs: Tensor, shares: Tensor) -> Tensor:
        """Return the squared error of the reconstruction, averaged over coordinates and weighted by ``shares``."""
        errors: Tensor = self.rebuild(self.unfold(latent).relu_()) - inputs
        return ((errors * errors).mean(dim=1) * shares).sum()

    @torch.no_grad()
    def begin_as_pca(self, inputs: Tensor, shares: Tensor) -> None:
        """Make the network the best linear one: relu(x) - relu(-x) = x carries each principal component through.

        The other hidden units keep their random inputs, and have no say until training gives them one.
        """
        count = min(self.narrow.out_features, self.widen.out_features // 2, *inputs.shape)
        weighted = (inputs * shares.sqrt()[:, None]).cpu()
        axes = torch.svd_lowrank(weighted, min(count + 16, *inputs.shape), niter=4)[2][:, :count].T.to(inputs)
        latent_axes = torch.eye(count, self.narrow.out_features).to(inputs)
        for into, out, before, after in (
            (self.widen, self.narrow, axes, latent_axes),
            (self.unfold, self.rebuild, latent_axes, axes),
        ):
            into.weight[: 2 * count], into.bias[: 2 * count] = torch.cat([before, -before]), 0
            out.weight.zero_()[:, : 2 * count] = torch.cat([after, -after]).T
            out.bias.zero_()


def pretrain(problem: Problem, options: Pretraining, latent: int) -> Autoencoder:
    """Return an autoencoder trained on shuffled batches to reconstruct the inputs."""
    weights = problem.weights**options.copies
    inputs, shares = problem.inputs, problem.tensor(weights / weights.sum())
    network = Autoencoder(inputs.shape[1], options.hidden, latent).to(problem.device)
    if options.init == "pca":
        network.begin_as_pca(inputs, shares)
    optimiser, batches = Adam(network.parameters(), RATE), math.ceil(len(inputs) / _BATCH)
    for _ in problem.context.progress(range(options.pretrain_epochs), "Pretraining"):
        for rows in torch.randperm(len(inputs)).to(problem.device).tensor_split(batches):
            batch = inputs[rows]
            with problem.fast():
                loss = network.loss(network.encode(batch).latent, batch, shares[rows] * batches)
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
    return network


@torch.no_grad()
def latents(network: Autoencoder, problem: Problem) -> Tensor:
    with problem.fast():
        return network.encode(problem.inputs).latent


def cluster_latents(problem: Problem, options: Pretraining, latent: Floats, method: Shallow) -> Ints:
    """Return AE's partition. Latent vectors that began as components of centred inputs are not centred twice."""
    if method == "linkage":
        return problem.partition(latent, method, centre=options.raw or options.init == "random")
    return problem.partition(latent, method)
