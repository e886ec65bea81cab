"""Att-HGNN: each node weighs its own features against the mean of its neighbours in each relation."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, elu

from dcli_shgp.graph import Graph

_ATTENTION = 64
_DROPOUT = 0.5

ByType = dict[str, Tensor]


def _xavier(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape)))


class Attention(nn.Module):
    """One layer's weights for one type of node. Message 0 is the node's own."""

    def __init__(self, relations: int, width: int, out: int) -> None:
        super().__init__()
        self.messages = nn.ParameterList(_xavier(width, out) for _ in range(relations + 1))
        self.key, self.query, self.score = _xavier(out, _ATTENTION), _xavier(out, _ATTENTION), _xavier(_ATTENTION, 2)
        self.bias = nn.Parameter(torch.zeros(out))

    def forward(self, features: list[Tensor]) -> tuple[Tensor, Tensor]:
        """Return the nodes' outputs, and their attention, a column a message."""
        messages = [(part @ weights).float() for part, weights in zip(features, self.messages, strict=True)]
        with torch.autocast("cpu", enabled=False):
            key, query = self.key @ self.score[:, 0], self.query @ self.score[:, 1]
            scores = torch.stack([message @ key for message in messages], dim=1) + (messages[0] @ query)[:, None]
        attention, output = elu(scores).softmax(dim=1), self.bias + 0
        for column, message in enumerate(messages):
            output = torch.addcmul(output, attention[:, column, None], message)
        return output, attention


class AttHgnn(nn.Module):
    def __init__(self, graph: Graph, hidden: int, out: int) -> None:
        super().__init__()
        self.graph, self.inputs = graph, graph.gather(graph.features)
        self.first, self.second = (
            nn.ModuleDict({kind: Attention(len(graph.relations[kind]), *shape) for kind in graph.features})
            for shape in ((graph.features["item"].shape[1], hidden), (hidden, out))
        )

    def forward(self) -> tuple[Tensor, list[ByType]]:
        """Return the items' vectors, and each layer's attention."""
        first = {kind: self.first[kind](parts) for kind, parts in self.inputs.items()}
        hidden = {kind: dropout(elu(output), _DROPOUT, self.training) for kind, (output, _) in first.items()}
        second = {kind: self.second[kind](parts) for kind, parts in self.graph.gather(hidden).items()}
        return second["item"][0], [{kind: pair[1].detach() for kind, pair in each.items()} for each in (first, second)]
