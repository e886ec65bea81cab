"""A transformer over the cells of a record, with no positions. Numbers pass it by."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from dcli_tabtransformer import TabTransformer
from dcli_tabtransformer.cells import FEATURES, SLOTS, CellReader
from dcli_tabular.training import Batches, Network
from dcli_text.records import Record

_NUMBERS = 0.1
"""What one standard deviation of a number counts for, beside the unit vector of a record's tokens."""


def _padded(tokens: Tensor, real: Tensor) -> Tensor:
    return tokens.new_zeros((*real.shape, tokens.shape[1])).index_put((real,), tokens)


class _Layer(nn.Module):
    """Attention, then a feed-forward block. Only attention sees padding, which is most of a batch of mixed tables."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.attended, self.fed = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, tokens: Tensor, real: Tensor) -> Tensor:
        query, key, value = (
            _padded(self.project(tokens), real).view(*real.shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        )
        # Spelt out, since torch's fused attention is ten times slower on a CPU for such short sequences.
        scores = (query @ key.mT / math.sqrt(key.shape[-1])).masked_fill(~real[:, None, None], -math.inf)
        seen = scores.softmax(-1) @ value
        tokens = self.attended(tokens + self.merge(seen.transpose(1, 2)[real].flatten(1)))
        fed: Tensor = self.fed(tokens + self.feed(tokens))
        return fed


class TransformerNetwork(Network):
    rate = 0.001

    def __init__(self, found: Sequence[Record], options: TabTransformer, seed: int) -> None:
        super().__init__()
        self.width, self.hide, self.reader = options.width + SLOTS, options.hide, CellReader(found, seed)
        self.header, self.value = (nn.Linear(FEATURES, options.width, bias=False) for _ in range(2))
        self.blank = nn.Parameter(torch.zeros(options.width))
        self.layers = nn.ModuleList(_Layer(options.width, options.heads) for _ in range(options.layers))
        self.guess = nn.Linear(self.width, options.width)

    def read(self, found: Sequence[Record]) -> Batches:
        return self.reader(found)

    def _contextual(self, batch: tuple[Tensor, ...], hidden: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return a token for each cell, and an embedding for each distinct value."""
        headers, values, header_of, value_of, real, _ = batch
        headers, values = self.header(headers) * math.sqrt(FEATURES), self.value(values) * math.sqrt(FEATURES)
        tokens = values.index_select(0, value_of)
        if hidden is not None:
            tokens = torch.where(hidden[:, None], self.blank, tokens)
        tokens = tokens + headers.index_select(0, header_of)
        for layer in self.layers:
            tokens = layer(tokens, real)
        return tokens, values

    def loss(self, batch: tuple[Tensor, ...], noise: torch.Generator) -> Tensor:
        """Cross-entropy of each hidden cell's value, among all the values in the batch."""
        *_, value_of, real, numbers = batch
        draws = torch.rand(len(value_of), generator=noise).to(real.device)
        hidden = draws <= draws.min().clamp(min=self.hide)
        tokens, values = self._contextual(batch, hidden)
        guesses = self.guess(torch.cat([tokens, numbers[real.nonzero()[:, 0]]], 1)[hidden])
        return functional.cross_entropy(guesses @ values.T / math.sqrt(values.shape[1]), value_of[hidden])

    def embed(self, batch: tuple[Tensor, ...]) -> Tensor:
        *_, real, numbers = batch
        pooled = functional.normalize(_padded(self._contextual(batch)[0], real).sum(1))
        return torch.cat([pooled, _NUMBERS * numbers], 1)
