"""Embeds a table by what its rows are about."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from dcli import Option, hookimpl
from dcli_sbert import DEFAULT_MODEL

if TYPE_CHECKING:
    from dcli import Context, Encoder, Items


@dataclass(frozen=True)
class Subject:
    """Tables, by their subject column, headers and values, each weighed by what it says in this collection."""

    units: ClassVar[tuple[str, ...]] = ("tables",)
    model: Annotated[str, Option("Hub name or folder of the text model.", metavar="NAME")] = DEFAULT_MODEL

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli_subject.views import fit

        return fit(self, items, context)


@hookimpl
def dcli_embedder() -> type[Subject]:
    return Subject
