"""What SDCN, EDESC and TableDC share: an autoencoder and its clusters, trained towards their own sharpened guess."""

from __future__ import annotations

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from dcli import Floats, Ints
from dcli_deep.autoencoder import RATE, Autoencoder, latents, pretrain
from dcli_deep.blocks import blocks
from dcli_deep.optimiser import Adam
from dcli_deep.options import SelfTraining
from dcli_deep.problem import Problem, keep_sources_apart
from dcli_deep.stopping import Outcome, train


class Model(nn.Module, ABC):
    """An autoencoder, and ``clusters``: a trainable row (a centre, or a basis) a cluster."""

    def __init__(self, problem: Problem, network: Autoencoder, clusters: Floats) -> None:
        super().__init__()
        self.problem, self.network, self.clusters = problem, network, nn.Parameter(problem.tensor(clusters))
        self.width = self.clusters[..., 0].numel()

    @abstractmethod
    def kernel(self, latent: Tensor, clusters: Tensor) -> Tensor:
        """Return each item's positive affinity with each cluster. Q is this, with rows that sum to 1."""

    @abstractmethod
    def loss(self) -> Tensor:
        """Return the whole loss over all items."""

    def frequencies(self, latent: Tensor, normalised: bool = True) -> Tensor:
        """Return the weighted sums of Q's columns, or of the kernel's."""
        total = latent.new_zeros(len(self.clusters))
        with torch.no_grad():
            for block in blocks(latent, self.width):
                kernel, shares = self.kernel(latent[block], self.clusters), self.problem.shares[block]
                total += (shares / kernel.sum(dim=1) if normalised else shares) @ kernel
        return total

    @torch.no_grad()
    def assign(self) -> Tensor:
        """Return argmax Q."""
        latent = latents(self.network, self.problem)
        return torch.cat([self.kernel(latent[b], self.clusters).argmax(dim=1) for b in blocks(latent, self.width)])


def log_target(log_kernel: Tensor, frequencies: Tensor) -> Tensor:
    """Return log P, where p ∝ q² / Σq. No gradient flows through it."""
    return torch.add(-frequencies.log(), log_kernel.detach(), alpha=2).log_softmax(dim=1)


def prepare(problem: Problem, options: SelfTraining, width: int) -> tuple[Autoencoder, Floats, Ints]:
    """Return a pretrained autoencoder, and the items' latent vectors and starting partition."""
    network = pretrain(problem, options, width)
    latent = problem.per_item(latents(network, problem))
    return network, latent, problem.start if options.start == "linkage" else problem.partition(latent, options.start)


def self_train(model: Model, start: Ints, options: SelfTraining) -> Outcome:
    """Take one full-batch step an epoch until the stopping rule ends it."""
    problem, optimiser = model.problem, Adam(model.parameters(), RATE)

    def step(epoch: int) -> None:
        model.loss().backward()  # type: ignore[no-untyped-call]
        optimiser.step()

    def predict() -> Ints:
        labels = model.assign().cpu().numpy()[problem.kinds]
        return keep_sources_apart(labels, start, problem.data.sources if options.start == "linkage" else None)

    return train(problem, start, step, predict, options.epochs, options.patience)
