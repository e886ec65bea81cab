"""Pretrains the autoencoder, and hands its latent vectors on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dcli import Clustering
from dcli_deep.autoencoder import cluster_latents, latents, pretrain
from dcli_deep.problem import Problem

if TYPE_CHECKING:
    from dcli_ae import Ae


def fit(problem: Problem, options: Ae) -> Clustering:
    latent = problem.per_item(latents(pretrain(problem, options, options.latent), problem))
    labels = cluster_latents(problem, options, latent, options.then)
    problem.context.note(
        f"ae: {options.pretrain_epochs} epochs of pretraining on {problem.device}, then {options.then}"
    )
    details = {"pretrain_epochs": options.pretrain_epochs, "epochs": 0, "silhouette": problem.judge(labels)}
    return Clustering(labels, details=details)
