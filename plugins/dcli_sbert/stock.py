"""Runs a model with sentence-transformers itself: on a GPU, and wherever the prepared path is closed."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from dcli import Context, Floats
from dcli_deep.runtime import running
from dcli_models.messages import first_line, hushed
from dcli_sbert.files import Model

_STEP = 1024


def load_network(model: Model, device: str, **settings: str) -> Any:
    """Load a model in float32, from its folder alone."""
    with hushed():
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        bars = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            network = SentenceTransformer(
                str(model.folder),
                device="cpu",
                local_files_only=True,
                trust_remote_code=False,
                model_kwargs={"use_safetensors": True, **settings},
            )
        except Exception as error:  # Each file format has a reader, and each reader has errors of its own.
            raise model.damaged(first_line(error)) from None
        finally:
            if bars:
                logging.enable_progress_bar()
    return network.float().to(device).eval()


class StockRunner:
    def __init__(self, model: Model, context: Context) -> None:
        self.context = context
        with running(context) as device:
            self.network = load_network(model, str(device))
        self.batch = 32 if device.type == "cpu" else 256
        self.width = self._encode(["width"]).shape[1]

    def _encode(self, texts: list[str]) -> Floats:
        with running(self.context), hushed():
            torch.set_float32_matmul_precision("highest")  # This path is the reference; `running` restores the setting.
            return np.asarray(self.network.encode(texts, batch_size=self.batch, show_progress_bar=False), np.float32)

    def run(self, texts: list[str]) -> Floats:
        vectors = np.empty((len(texts), self.width), np.float32)
        order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
        for start in self.context.progress(range(0, len(texts), _STEP), "Encoding"):
            part = order[start : start + _STEP]
            vectors[part] = self._encode([texts[i] for i in part])
        return vectors
