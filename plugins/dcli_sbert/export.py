"""Exports a whole model, pooling included, to ONNX, and checks the result against the original."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dcli import Context
from dcli_models.messages import hushed
from dcli_sbert.files import Model
from dcli_sbert.runtime import NETWORK, TOKENIZER, OnnxRunner
from dcli_sbert.stock import load_network

# Short and over-long, cased, accented and in several scripts: what a tokenizer or a trace could get wrong.
_PROBES = [
    "a",
    "b",
    "c",
    "Zoë MÜLLER, 12 Rue de l'Église, +33 (0)1 23 45",
    "Москва, 東京, القاهرة, ½ \N{SLIGHTLY SMILING FACE}",
    " ".join(f"item {number}" for number in range(400)),
]
_TOLERANCE = 1e-3


class _Unpadded(torch.nn.Module):
    """A model that takes token ids alone, since every position holds a real token."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.stages = torch.nn.ModuleList(network.children())

    def forward(self, ids: torch.Tensor) -> Any:
        first, *rest = self.stages
        features = first({"input_ids": ids}) | {"attention_mask": torch.ones_like(ids)}
        for stage in rest:
            features = stage(features)
        return features["sentence_embedding"]


def export(model: Model, folder: Path, context: Context) -> bool:
    """Write the network and its tokenizer to ``folder``. Say whether they give the model's own vectors."""
    network = load_network(model, "cpu", attn_implementation="eager")
    with hushed(), torch.no_grad():
        try:
            expected = network.encode(_PROBES, batch_size=1, show_progress_bar=False)
            tokenizer = network.tokenizer.backend_tokenizer  # Encoding has just set its truncation.
            tokenizer.no_padding()
            (folder / TOKENIZER).write_text(tokenizer.to_str(), "utf-8")
            torch.onnx.export(
                _Unpadded(network).eval(),
                (torch.tensor([tokenizer.encode(_PROBES[3]).ids] * 2),),
                str(folder / NETWORK),
                input_names=["ids"],
                output_names=["vectors"],
                dynamic_axes={"ids": {0: "texts", 1: "tokens"}, "vectors": {0: "texts"}},
                opset_version=17,
                dynamo=False,
            )
            errors = OnnxRunner(folder, replace(context, quiet=True)).run(_PROBES) - expected
        except (OSError, MemoryError, ImportError):
            raise
        except Exception:  # An architecture may defeat the exporter or the runtime in any number of ways.
            return False
    return bool(np.all(np.linalg.norm(errors, axis=1) <= _TOLERANCE * np.linalg.norm(expected, axis=1)))
