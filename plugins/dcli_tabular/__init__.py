"""What the tabular networks share: their options, and self-supervised training on records of cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from dcli import Option


@dataclass(frozen=True)
class NetworkOptions:
    width: Annotated[int, Option("Width of the network.", at_least=8, at_most=2048)] = 128
    epochs: Annotated[int, Option("Most passes over the records; 0 leaves the network untrained.", at_least=0)] = 20
    sample: Annotated[int, Option("Rows read of a table, or values of a column.", at_least=1)] = 12
