"""Embeds items with a self-supervised TabTransformer (Huang et al., 2020)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from dcli import Option, UsageError, hookimpl
from dcli_tabular import NetworkOptions

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class TabTransformer(NetworkOptions):
    """A TabTransformer, trained on the input to restore hidden cells."""

    layers: Annotated[int, Option("Transformer layers.", at_least=1, at_most=48)] = 2
    heads: Annotated[int, Option("Attention heads; they must divide the width.", at_least=1)] = 4
    hide: Annotated[float, Option("Share of cells hidden in training.", above=0, below=1)] = 0.3

    def fit(self, items: Items, context: Context) -> Encoder:
        if self.width % self.heads:
            raise UsageError(f"{self.heads} heads do not divide a width of {self.width}", hint="change --heads")
        from dcli_tabtransformer.network import TransformerNetwork
        from dcli_tabular.training import fit

        return fit(lambda found: TransformerNetwork(found, self, context.seed), items, self, context)


@hookimpl
def dcli_embedder() -> type[TabTransformer]:
    return TabTransformer
