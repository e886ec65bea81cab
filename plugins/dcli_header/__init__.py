"""Names a cluster after the commonest header among its members."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from dcli import hookimpl

if TYPE_CHECKING:
    from dcli import Context, Ints, Items, Naming


@dataclass(frozen=True)
class Header:
    """The commonest header: of a cluster's columns, or of its tables' subject columns."""

    def label(self, items: Items, clusters: Ints, context: Context) -> Naming:
        from dcli_header.naming import name_clusters

        return name_clusters(items, clusters)


@hookimpl
def dcli_labeller() -> type[Header]:
    return Header
