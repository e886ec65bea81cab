"""Text to vectors, for this plugin and for others: ``load_encoder(name, context).encode(texts)``."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dcli import Context, Floats
from dcli_device import on_cpu
from dcli_models.digest import digest
from dcli_sbert import DEFAULT_MODEL, Backend
from dcli_sbert.files import locate
from dcli_text import tidy

MEMORY = 2**26
"""Bytes of vectors that are kept between calls, as headers and common values recur from chunk to chunk."""


class Runner(Protocol):
    """A loaded network."""

    width: int

    def run(self, texts: list[str]) -> Floats: ...


@dataclass(frozen=True)
class SentenceEncoder:
    """Encodes each distinct text once."""

    runner: Runner
    fingerprint: str
    """Changes with the content of the model's files."""
    _known: dict[str, Floats] = field(default_factory=dict, repr=False)

    @property
    def width(self) -> int:
        return self.runner.width

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return the model's vector for each text, and zeros for one that is empty."""
        texts = [tidy(text) for text in texts]
        new = sorted({text for text in texts if text and text not in self._known})
        found = dict(zip(new, self.runner.run(new), strict=True)) if new else {}
        vectors = np.zeros((len(texts), self.width), np.float32)
        for position, text in enumerate(texts):
            if text:
                vectors[position] = found[text] if text in found else self._known[text]
        room = MEMORY // (4 * self.width) - len(self._known)
        self._known.update((text, found[text].copy()) for text in sorted(new, key=len)[:room])
        return vectors


def load_encoder(
    model_name: str = DEFAULT_MODEL, context: Context | None = None, backend: Backend = "auto"
) -> SentenceEncoder:
    """Load a sentence-transformers model by hub name or folder, on the fastest path that is open."""
    context = context or Context()
    model = locate(model_name, context)
    content = digest(model.files())
    runner: Runner | None = None
    if backend == "auto" and on_cpu(context):
        from dcli_sbert.prepared import load_prepared

        runner = load_prepared(model, content, context)
    if runner is None:
        from dcli_sbert.stock import StockRunner

        runner = StockRunner(model, context)
    return SentenceEncoder(runner, f"{content}-{type(runner).__name__}")
