"""Embeds items by random walks over the graph of rows, columns and values (Cappuzzo et al., 2020)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items

Smoothing = Literal["exponential", "inverse", "log", "none"]


@dataclass(frozen=True)
class EmbDi:
    """Shared values and words, from random walks; needs no model."""

    width: Annotated[int, Option("Length of the vectors.", at_least=2, at_most=4096)] = 128
    smoothing: Annotated[Smoothing, Option("How a value's weight falls with its frequency.")] = "exponential"
    flatten: Annotated[bool, Option("Give each word of a value a node too.")] = True
    digits: Annotated[int, Option("Significant figures kept of a decimal number.", at_least=1, at_most=17)] = 4
    walk_length: Annotated[int, Option("Nodes in a walk.", at_least=2, at_most=1000)] = 10
    visits: Annotated[int | None, Option("Steps walked per node.  [default: by the graph's size]", at_least=1)] = None
    window: Annotated[int, Option("Skip-gram window.", at_least=1, at_most=1000)] = 3
    negatives: Annotated[int, Option("Negative samples for each pair.", at_least=1, at_most=100)] = 2
    rate: Annotated[float, Option("Learning rate at the start.", at_least=0.001, at_most=0.5)] = 0.15

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_embdi.method import fit

        return fit(self, items, context)


@hookimpl
def dcli_embedder() -> type[EmbDi]:
    return EmbDi
