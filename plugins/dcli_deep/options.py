"""The options that the deep clusterers have in common. Imports nothing heavy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from dcli import Option

Shallow = Literal["linkage", "birch", "kmeans"]
Hidden = Annotated[int, Option("Width of the hidden layers.", at_least=2)]
Epochs = Annotated[int, Option("Most epochs of training on the clustering loss.", at_least=0)]
Patience = Annotated[
    int, Option("Stop after this many epochs without a better silhouette; 0 runs all and keeps the last.", at_least=0)
]


@dataclass(frozen=True)
class Network:
    """Options of every deep clusterer."""

    hidden: Hidden = 1000
    latent: Annotated[int, Option("Width of the latent vectors.", at_least=1)] = 128
    raw: Annotated[bool, Option("Feed the vectors as they are, without centring or scaling them.")] = False
    float32: Annotated[bool, Option("Never multiply in bfloat16, which is faster on some CPUs.")] = False


@dataclass(frozen=True)
class Pretraining(Network):
    """Options of those that have an autoencoder."""

    init: Annotated[Literal["pca", "random"], Option("The autoencoder's first weights.")] = "pca"
    pretrain_epochs: Annotated[int, Option("Epochs of training on reconstruction alone.", at_least=0)] = 10
    copies: Annotated[
        float, Option("In pretraining, an item weighs its number of copies to this power.", at_least=0, at_most=1)
    ] = 0.5


@dataclass(frozen=True)
class SelfTraining(Pretraining):
    """Options of those that go on to train the autoencoder together with their clusters."""

    start: Annotated[Shallow, Option("First partition: linkage of the input, or another of the latent vectors.")] = (
        "linkage"
    )
    epochs: Epochs = 100
    patience: Patience = 10
