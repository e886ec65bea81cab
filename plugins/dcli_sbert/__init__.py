"""Embeds items with a pretrained sentence-transformers model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
Backend = Literal["auto", "torch"]


@dataclass(frozen=True)
class Sbert:
    """Meaning, from any pretrained sentence-transformers model."""

    model: Annotated[str, Option("Hub name or folder of the model.", metavar="NAME")] = DEFAULT_MODEL
    cells: Annotated[bool, Option("Encode each cell alone and add up the vectors, as the paper does.")] = False
    backend: Annotated[Backend, Option("auto is ONNX Runtime on a CPU; torch is always sentence-transformers.")] = (
        "auto"
    )

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_sbert.model import load_encoder
        from dcli_text.pooling import ViewEncoder

        return ViewEncoder(load_encoder(self.model, context, self.backend), self.cells, in_context=not self.cells)


@hookimpl
def dcli_embedder() -> type[Sbert]:
    return Sbert
