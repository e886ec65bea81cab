"""Embeds items by their spelling, with no model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class Ngram:
    """Spelling, as character n-gram TF-IDF; needs no model."""

    size: Annotated[int, Option("Characters in an n-gram.", at_least=1, at_most=16)] = 3
    width: Annotated[int, Option("Length of the vectors.", at_least=2, at_most=65536)] = 512

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_text import views
        from dcli_text.pooling import ViewEncoder
        from dcli_text.tfidf import Tfidf

        texts = sorted({text for view in views(items) for text in view})
        return ViewEncoder(Tfidf.fit(texts, self.size, self.width, context.seed))


@hookimpl
def dcli_embedder() -> type[Ngram]:
    return Ngram
