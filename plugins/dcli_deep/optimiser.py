"""The optimiser that every network trains with."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch.optim.adam import adam


class Adam:
    """Torch's fused Adam. Its own optimiser classes import the compiler, which takes longer than a small run."""

    def __init__(self, parameters: Iterable[torch.Tensor], rate: float, decay: float = 0.0) -> None:
        self.rate, self.decay = rate, decay
        self.state = [(p, p.new_zeros(p.shape), p.new_zeros(p.shape), p.new_zeros(()).float()) for p in parameters]

    def step(self) -> None:
        """Apply the gradients, and clear them."""
        moved = [entry for entry in self.state if entry[0].grad is not None]
        parameters, means, squares, steps = map(list, zip(*moved, strict=True))
        with torch.no_grad():
            adam(
                parameters,
                [parameter.grad for parameter in parameters],
                means,
                squares,
                [],
                steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=self.rate,
                weight_decay=self.decay,
                eps=1e-8,
                maximize=False,
            )
        for parameter in parameters:
            parameter.grad = None
