"""Runs a prepared model with ONNX Runtime, without torch."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from dcli import Context, Floats, Ints

# Without this, the library reports to its maker from the moment that it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

NETWORK, TOKENIZER = "network.onnx", "tokenizer.json"
BATCH_TOKENS = 384
"""Enough rows for matrix products at full speed, and few enough that the activations stay in the cache."""


class OnnxRunner:
    """Batches hold texts of one token count, so nothing is padded or masked.

    Each thread runs whole batches by itself, which scales better than sharing out every small product.
    """

    def __init__(self, folder: Path, context: Context) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self.context = context
        self.session = onnxruntime.InferenceSession(folder / NETWORK, options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.width = self._forward(np.array([self.tokenizer.encode("width").ids], np.int64)).shape[1]

    def _forward(self, ids: Ints) -> Floats:
        return self.session.run(None, {"ids": ids})[0]  # type: ignore[no-any-return]

    def _batches(self, texts: list[str]) -> Iterator[tuple[list[int], Ints]]:
        tokens = [np.array(self.tokenizer.encode(text).ids, np.int64) for text in texts]
        by_length = defaultdict(list)
        for position, ids in enumerate(tokens):
            by_length[len(ids)].append(position)
        for length in sorted(filter(None, by_length), reverse=True):
            size = max(1, BATCH_TOKENS // length)
            for start in range(0, len(by_length[length]), size):
                positions = by_length[length][start : start + size]
                yield positions, np.stack([tokens[i] for i in positions])

    def run(self, texts: list[str]) -> Floats:
        vectors = np.zeros((len(texts), self.width), np.float32)
        pool = ThreadPoolExecutor(self.context.jobs)
        try:
            tasks = [(positions, pool.submit(self._forward, ids)) for positions, ids in self._batches(texts)]
            for positions, task in self.context.progress(tasks, "Encoding"):
                vectors[positions] = task.result()
        finally:
            pool.shutdown(cancel_futures=True)
        return vectors
