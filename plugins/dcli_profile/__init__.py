"""The attribute profiles of PROCLAIM (Arman et al., 2020)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class Profile:
    """Describe a column by its type, description, unit, name and statistics; needs no model."""

    units: ClassVar[tuple[str, ...]] = ("columns",)
    blocks: Annotated[
        Sequence[str] | None,
        Option("Any of description, unit, name and statistics, weighted as unit:2.  [default: by type]"),
    ] = None
    min_values: Annotated[int, Option("A column with fewer values is of the type rare.", at_least=0)] = 10
    top_values: Annotated[int, Option("Frequent values that describe a categorical column.", at_least=1)] = 10

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_profile.encoder import ProfileEncoder

        return ProfileEncoder(self, items, context)


@hookimpl
def dcli_embedder() -> type[Profile]:
    return Profile
