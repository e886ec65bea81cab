"""Losses over every item and every cluster, computed exactly, a block of items at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

CPU_ENTRIES = 2**21  # Of a block. A few such arrays fit in the processor's cache.
GPU_ENTRIES = 2**25


def blocks(rows: Tensor, width: int) -> list[slice]:
    """Cut ``rows`` into blocks, of which each row will spread into ``width`` numbers."""
    step = max(1, (CPU_ENTRIES if rows.is_cpu else GPU_ENTRIES) // width)
    return [slice(begin, begin + step) for begin in range(0, len(rows), step)]


def summed(loss: Callable[..., Tensor], rows: Sequence[Tensor], shared: Sequence[Tensor], width: int) -> Tensor:
    """Return the sum over blocks of ``loss(block, *rows[block], *shared)``, with its exact gradient.

    Each block is differentiated at once and then dropped. The result is linear in the arguments, with
    the sum's value and slopes, so `backward` carries on from it into whatever computed them.
    """
    arguments = [*rows, *shared]
    slopes = [torch.zeros_like(argument) for argument in arguments]
    total = rows[0].new_zeros(())
    for block in blocks(rows[0], width):
        parts = [block] * len(rows) + [slice(None)] * len(shared)
        leaves = [argument[part].detach().requires_grad_() for argument, part in zip(arguments, parts, strict=True)]
        value = loss(block, *leaves)
        for slope, part, gradient in zip(slopes, parts, torch.autograd.grad(value, leaves), strict=True):
            slope[part].add_(gradient)
        total += value.detach()
    for argument, slope in zip(arguments, slopes, strict=True):
        total = total + ((argument - argument.detach()) * slope).sum()
    return total


def squared_distances(points: Tensor, centres: Tensor) -> Tensor:
    """Return ‖h‖² + ‖c‖² - 2hc for every pair as one product. Rounding can take it just below zero."""
    left = torch.cat([points, (points * points).sum(1, keepdim=True), points.new_ones(len(points), 1)], dim=1)
    right = torch.cat([-2 * centres, centres.new_ones(len(centres), 1), (centres * centres).sum(1, keepdim=True)], 1)
    return left @ right.T


def divergence(log_target: Tensor, log_predicted: Tensor, shares: Tensor) -> Tensor:
    """Return KL(target ‖ predicted) of each row, weighted by ``shares``."""
    return (log_target.softmax(dim=1) * (log_target - log_predicted)).sum(dim=1) @ shares
