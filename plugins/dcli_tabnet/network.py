"""TabNet's encoder and decoder, over hashed features that all tables share."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from dcli.arrays import unit_length
from dcli_tabnet import TabNet
from dcli_tabular.training import Batches, Network
from dcli_text.records import Record
from dcli_text.tfidf import Tfidf

FEATURES = 512
RELAXATION = 1.3
"""How freely a step may reuse the features that earlier steps chose."""
_ATTENTION_WIDTH = 32


def sparsemax(scores: Tensor) -> Tensor:
    """Project each row onto the probability simplex, by Michelot's method, which needs no sort."""
    with torch.no_grad():
        support = torch.ones_like(scores)
        while True:
            threshold = ((scores * support).sum(1, keepdim=True) - 1) / support.sum(1, keepdim=True)
            kept = support * (scores > threshold)
            if torch.equal(kept, support):
                break
            support = kept
    return (scores - ((scores * support).sum(1, keepdim=True) - 1) / support.sum(1, keepdim=True)) * support


def _layers(inputs: int, width: int) -> nn.ModuleList:
    return nn.ModuleList([nn.Linear(inputs, 2 * width, bias=False), nn.Linear(width, 2 * width, bias=False)])


class _FeatureTransformer(nn.Module):
    """Two gated linear blocks whose weights all steps share, then two of this step's own."""

    def __init__(self, shared: nn.ModuleList, width: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList([*shared, *_layers(width, width)])
        self.norms = nn.ModuleList(nn.BatchNorm1d(2 * width) for _ in self.layers)

    def forward(self, x: Tensor) -> Tensor:
        for depth, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            gated = nn.functional.glu(norm(layer(x)))
            x = (x + gated) * math.sqrt(0.5) if depth else gated
        return x


def _texts(found: Sequence[Record], part: int) -> list[str]:
    return [" ".join(dict.fromkeys(cell[part] for cell in record)).strip() for record in found]


class TabNetwork(Network):
    rate = 0.005

    def __init__(self, found: Sequence[Record], options: TabNet, headed: bool, seed: int) -> None:
        super().__init__()
        self.width, self.hide = options.width, options.hide
        parts = (0, 1) if headed else (1,)
        self.hashers = {part: Tfidf.fit(_texts(found, part), 3, FEATURES // len(parts), seed) for part in parts}
        inner, steps = self.width + _ATTENTION_WIDTH, range(options.steps)
        shared = _layers(FEATURES, inner)
        self.first = _FeatureTransformer(shared, inner)
        self.transformers = nn.ModuleList(_FeatureTransformer(shared, inner) for _ in steps)
        self.attenders = nn.ModuleList(
            nn.Sequential(nn.Linear(_ATTENTION_WIDTH, FEATURES, bias=False), nn.BatchNorm1d(FEATURES)) for _ in steps
        )
        shared = _layers(self.width, self.width)
        self.decoders = nn.ModuleList(_FeatureTransformer(shared, self.width) for _ in steps)
        self.restore = nn.Linear(self.width, FEATURES)

    def read(self, found: Sequence[Record]) -> Batches:
        blocks = [unit_length(h.encode(_texts(found, part))) * math.sqrt(h.width) for part, h in self.hashers.items()]
        features = torch.from_numpy(np.hstack(blocks))
        return lambda positions: (features[positions],)

    def decisions(self, x: Tensor, prior: Tensor) -> list[Tensor]:
        """Return each step's output. ``prior`` is 0 for the features that may not be chosen."""
        state, found = self.first(x), []
        for attend, transform in zip(self.attenders, self.transformers, strict=True):
            # At full scale sparsemax would keep about three features, and one hashed feature says next to nothing.
            mask = sparsemax(prior * attend(state[:, self.width :]) / FEATURES)
            prior = prior * (RELAXATION - mask)
            state = transform(mask * x * FEATURES)
            found.append(state[:, : self.width].relu())
        return found

    def loss(self, batch: tuple[Tensor, ...], noise: torch.Generator) -> Tensor:
        (x,) = batch
        hidden = (torch.rand(x.shape, generator=noise) < self.hide).to(x)
        decisions = self.decisions(x * (1 - hidden), 1 - hidden)
        restored: Tensor = self.restore(sum(decode(d) for decode, d in zip(self.decoders, decisions, strict=True)))
        # Features have a mean square of 1, so the floor matters only for one that hardly varies.
        return (hidden * (restored - x).square() / x.var(0).clamp(min=0.1)).sum() / hidden.sum().clamp(min=1)

    def embed(self, batch: tuple[Tensor, ...]) -> Tensor:
        (x,) = batch
        return torch.stack(self.decisions(x, torch.ones_like(x))).sum(0)

    def settle(self, batch: tuple[Tensor, ...]) -> None:
        """Fix the encoder's batch statistics at exactly those of this batch."""
        encoder = nn.ModuleList([self.first, self.transformers, self.attenders])
        norms = [module for module in encoder.modules() if isinstance(module, nn.BatchNorm1d)]
        for norm in norms:
            norm.momentum = 1.0
        self.embed(batch)
        for norm in norms:  # Torch stores the unbiased variance, which is far from the one it used on few records.
            norm.get_buffer("running_var").mul_(1 - 1 / len(batch[0]))
