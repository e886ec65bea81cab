"""Embeds items with a self-supervised TabNet (Arik and Pfister, 2021)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from dcli import Option, hookimpl
from dcli_tabular import NetworkOptions

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class TabNet(NetworkOptions):
    """A TabNet, trained on the input to restore hidden features."""

    steps: Annotated[int, Option("Decision steps.", at_least=1, at_most=16)] = 3
    hide: Annotated[float, Option("Share of features hidden in training.", above=0, below=1)] = 0.5

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_tabnet.network import TabNetwork
        from dcli_tabular.training import fit

        headed = items.unit != "rows" and items.evidence == "both"
        return fit(lambda found: TabNetwork(found, self, headed, context.seed), items, self, context)


@hookimpl
def dcli_embedder() -> type[TabNet]:
    return TabNet
