"""Embeds items as the mean of their words' fastText vectors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class FastText:
    """Subword vectors, pretrained or trained on the input."""

    model: Annotated[
        str | None, Option("A Facebook .bin, a .vec or a hub repository; none trains on the input.", metavar="NAME")
    ] = None
    width: Annotated[int, Option("Length of trained vectors.", at_least=2, at_most=4096)] = 128
    epochs: Annotated[int | None, Option("Training passes.  [default: by the input's size]", at_least=1)] = None

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_text.pooling import ViewEncoder

        if self.model is not None:
            from dcli_fasttext.pretrained import load

            return ViewEncoder(load(self.model, context))
        from dcli_fasttext.trained import train

        return ViewEncoder(train(items, self.width, self.epochs, context))


@hookimpl
def dcli_embedder() -> type[FastText]:
    return FastText
