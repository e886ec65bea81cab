"""SHGP's training: the network learns the pseudo-labels, and its attention moves them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

from dcli import Clustering, Ints
from dcli_deep.blocks import summed
from dcli_deep.optimiser import Adam
from dcli_deep.problem import Problem, keep_sources_apart
from dcli_deep.stopping import report, train
from dcli_shgp.graph import Graph
from dcli_shgp.network import AttHgnn
from dcli_shgp.propagation import heaviest, one_hot, spread, transition

if TYPE_CHECKING:
    from dcli_shgp import Shgp

_RATE = 0.005
_DECAY = 0.0005


class Pseudolabelled(nn.Module):
    """The network, a linear head, and a pseudo-label for every node."""

    def __init__(self, problem: Problem, options: Shgp) -> None:
        super().__init__()
        self.problem, self.graph = problem, Graph(problem, options.neighbours)
        self.network, self.head = (
            AttHgnn(self.graph, options.hidden, options.latent),
            nn.Linear(options.latent, problem.k),
        )
        self.to(problem.device)
        self.items = len(problem.inputs)
        if options.start == "linkage":
            own = problem.start[problem.first]
            tokens = [relations["item"] for kind, relations in self.graph.relations.items() if kind != "item"]
            self.labels = np.concatenate([own, *(heaviest(relation.matrix @ one_hot(own)) for relation in tokens)])
        else:
            even = transition(self.graph)
            drawn = np.random.default_rng(problem.context.seed).integers(problem.k, size=even.shape[0])
            self.labels = spread(drawn, [even], self.items)

    def loss(self, propagate: bool) -> Tensor:
        """Return the items' cross-entropy, after moving the pseudo-labels if asked to."""
        with self.problem.fast():
            vectors, attention = self.network()
        if propagate:
            self.labels = spread(self.labels, [transition(self.graph, layer) for layer in attention], self.items)
        wanted, shares = torch.as_tensor(self.labels[: self.items], device=vectors.device), self.problem.shares

        def of_block(block: slice, vectors: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
            return cross_entropy(linear(vectors, weight, bias), wanted[block], reduction="none") @ shares[block]

        return summed(of_block, [vectors], [self.head.weight, self.head.bias], self.problem.k)


def fit(problem: Problem, options: Shgp) -> Clustering:
    model = Pseudolabelled(problem, options)
    optimiser, from_linkage = Adam(model.parameters(), _RATE, _DECAY), options.start == "linkage"

    def step(epoch: int) -> None:
        model.train().loss(propagate=epoch > options.warm_up).backward()  # type: ignore[no-untyped-call]
        optimiser.step()

    def predict() -> Ints:
        with torch.no_grad(), problem.fast():
            vectors = problem.per_item(model.eval().network()[0])
        if from_linkage:
            return keep_sources_apart(problem.settle(vectors), problem.start, problem.data.sources)
        return problem.partition(vectors, "kmeans")

    start = problem.start if from_linkage else predict()
    outcome = train(problem, start, step, predict, options.epochs, options.patience, options.warm_up)
    result = report("shgp", problem, outcome)
    result.details["nodes"] = {kind: len(features) for kind, features in model.graph.features.items()}
    return result
