"""Trains one network for the whole collection, and averages its output over each item's records."""

from __future__ import annotations

import math
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor

from dcli import Context, Floats, Items
from dcli.arrays import unit_length
from dcli_deep.optimiser import Adam
from dcli_deep.runtime import running
from dcli_tabular import NetworkOptions
from dcli_text.records import Record, records
from dcli_text.whitening import Whitening

CELLS = 32
"""A longer record is cut into several, since attention is quadratic in its length."""
_TRAINING_CELLS = 64_000
"""A larger collection is sampled for training, which bounds the time and memory."""
_ENOUGH = 2
"""Records for each dimension that an estimate of their covariance needs."""
_WIDTH_A_THREAD = 128
"""Batches are small whatever the input. More threads would mostly wait for each other, and for long on a busy CPU."""
_BATCH, _PATIENCE, _HELD_OUT, _STEP = 128, 3, 0.1, 1024

Batches: TypeAlias = Callable[[Tensor], tuple[Tensor, ...]]
"""Gives a network's input for the records at some positions."""


class Network(torch.nn.Module, ABC):
    """A network over records, with a task that needs no labels."""

    rate: float
    width: int

    @abstractmethod
    def read(self, found: Sequence[Record]) -> Batches:
        """Turn records into features."""

    @abstractmethod
    def loss(self, batch: tuple[Tensor, ...], noise: torch.Generator) -> Tensor:
        """Hide part of a batch, as ``noise`` decides, and return the error in recovering it."""

    @abstractmethod
    def embed(self, batch: tuple[Tensor, ...]) -> Tensor:
        """Return a vector a record."""

    def settle(self, batch: tuple[Tensor, ...]) -> None:
        """Adjust to records with nothing hidden, once training is over."""


def _pieces(items: Items, sample: int) -> tuple[list[int], list[int], list[Record]]:
    """Return the position of each record's item, how often the item has the record, and the records."""
    owners, counts, found = [], [], []
    for position, own in enumerate(records(items, sample)):
        for record, count in Counter(own).items():
            for start in range(0, len(record), CELLS):
                owners.append(position)
                counts.append(count)
                found.append(record[start : start + CELLS])
    return owners, counts, found


def _to(device: torch.device, batch: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    return tuple(part.to(device) for part in batch)


@dataclass(frozen=True)
class Trained:
    network: Network
    sample: int
    context: Context
    losses: list[float]
    """The held-out loss before training, and after each epoch."""
    whitening: Whitening | None = None

    def encode(self, found: Sequence[Record]) -> Floats:
        """Return a vector a record."""
        vectors = np.empty((len(found), self.network.width), np.float32)
        with running(self.context) as device, torch.no_grad():
            for start in range(0, len(found), _STEP):
                part = found[start : start + _STEP]
                batch = _to(device, self.network.read(part)(torch.arange(len(part))))
                vectors[start : start + _STEP] = self.network.embed(batch).cpu().numpy()
        return self.whitening(unit_length(vectors)) if self.whitening else vectors

    def transform(self, items: Items) -> Floats:
        owners, counts, found = _pieces(items, self.sample)
        vectors = np.zeros((len(items), self.network.width), np.float32)
        np.add.at(vectors, np.array(owners, np.int64), self.encode(found) * np.array(counts, np.float32)[:, None])
        return unit_length(vectors)


def _train(network: Network, found: list[Record], epochs: int, device: torch.device, context: Context) -> list[float]:
    """Keep the weights of the epoch with the least held-out loss."""
    batches, everything = network.read(found), torch.arange(len(found))
    spared = int(len(found) * _HELD_OUT)
    held_out, training = (everything[:spared], everything[spared:]) if spared >= 8 else (everything, everything)
    optimiser, noise = Adam(network.parameters(), network.rate), torch.Generator().manual_seed(context.seed)

    def split(positions: Tensor) -> tuple[Tensor, ...]:
        return positions.tensor_split(math.ceil(len(positions) / _BATCH))

    @torch.no_grad()
    def score() -> float:
        fixed = torch.Generator().manual_seed(context.seed)
        return float(np.mean([network.loss(_to(device, batches(part)), fixed).item() for part in split(held_out)]))

    losses, best = [score()], deepcopy(network.state_dict())
    for _ in context.progress(range(epochs), "Training"):
        for part in split(training[torch.randperm(len(training), generator=noise)]):
            network.loss(_to(device, batches(part)), noise).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        losses.append(score())
        if losses[-1] < min(losses[:-1]):
            best = deepcopy(network.state_dict())
        elif len(losses) - 1 - np.nanargmin(losses) >= _PATIENCE:
            break
    network.load_state_dict(best)
    with torch.no_grad():
        network.settle(_to(device, batches(everything[: 4 * _STEP])))
    return losses


def fit(make: Callable[[list[Record]], Network], items: Items, options: NetworkOptions, context: Context) -> Trained:
    """Build a network for a sample of the distinct records, and train it on them."""
    context = replace(context, jobs=min(context.jobs, math.ceil(options.width / _WIDTH_A_THREAD)))
    found = sorted(set(_pieces(items, options.sample)[2]))
    random.Random(context.seed).shuffle(found)
    found = found[: np.searchsorted(np.cumsum([len(record) for record in found]), _TRAINING_CELLS) + 1]
    with running(context) as device:
        network = make(found).to(device)
        losses = _train(network, found, options.epochs, device, context) if len(found) > 1 else []
    trained = Trained(network.eval(), options.sample, context, losses)
    # Rows are told apart by their details. Columns and tables are grouped by kind, which whitening would hide.
    if items.unit == "rows" and len(found) >= _ENOUGH * network.width:
        return replace(trained, whitening=Whitening.fit(unit_length(trained.encode(found))))
    return trained
