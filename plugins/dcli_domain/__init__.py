"""Embeds a column by its header and its values, for matching."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl
from dcli_sbert import DEFAULT_MODEL

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class Domain:
    """Columns, by the meaning and spelling of headers and the meaning, overlap, format and size of values."""

    units: ClassVar[tuple[str, ...]] = ("columns",)
    model: Annotated[str, Option("Hub name or folder of the text model.", metavar="NAME")] = DEFAULT_MODEL
    header_weight: Annotated[float, Option("Multiplies the weight of headers against values.", above=0)] = 1.0
    pool_above: Annotated[
        int, Option("With more columns than this, those of one header and kind are read as one.", at_least=0)
    ] = 20_000

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_domain.views import fit

        return fit(self, items, context)


@hookimpl
def dcli_embedder() -> type[Domain]:
    return Domain
